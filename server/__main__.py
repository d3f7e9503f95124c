"""The `audiowords` command."""


def main() -> None:
    # Inside the function, because every spawned process imports this module again.
    from server.cli.app import run

    run()


if __name__ == "__main__":
    main()
