"""The `audiowords` command."""

from workers.processes import quick_imports


def main() -> None:
    # Inside the function, because every spawned process imports this module again.
    with quick_imports():
        from server.cli.app import run
    run()


if __name__ == "__main__":
    main()
