import os

from indexer.sources.folders import walk


def found(*roots, errors=None):
    paths = walk(map(os.fsencode, roots), lambda path, error: errors.append(os.fsdecode(path)))
    return sorted(os.path.relpath(os.fsdecode(file.path), roots[0]) for file in paths)


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_only_music_is_found(tmp_path):
    music = ["...And Justice for All/a.flac", "B.MP3", "a.mp3/c.ogg"]
    touch(tmp_path, *music, "._B.MP3", ".Trash/x.mp3", "@eaDir/x.mp3", "notes.txt")
    os.mkfifo(tmp_path / "pipe.mp3")
    assert found(tmp_path) == music


def test_links_loops_and_nested_roots_give_each_file_once(tmp_path):
    touch(tmp_path, "music/real/a.mp3", "elsewhere/b.mp3")
    music = tmp_path / "music"
    (music / "alias").symlink_to("real")
    (music / "real" / "loop").symlink_to(music)
    (music / "more").symlink_to(tmp_path / "elsewhere")
    (music / "dangling.mp3").symlink_to("nowhere")
    assert found(music, music / "real") == ["more/b.mp3", "real/a.mp3"]


def test_a_folder_that_cannot_be_listed_is_reported_and_the_rest_go_on(tmp_path):
    touch(tmp_path, "a.mp3")
    assert found(tmp_path, tmp_path / "away", errors=(errors := [])) == ["a.mp3"]
    assert errors == [str(tmp_path / "away")]


def only_file(folder):
    [file] = walk([os.fsencode(folder)], on_error=lambda path, error: None)
    return file


def test_sidecars_are_found_whatever_their_case_or_composition_the_closest_name_first(tmp_path):
    beside = ["Rosé.mp3.lrc", "Rosé.txt", "ROSE\u0301.LRC"]
    touch(tmp_path, "Rosé.mp3", *beside, "Rosé 2.lrc", "Rosé.flac.lrc", "Rosé.log", "._Rosé.lrc")
    assert only_file(tmp_path).sidecars == tuple(map(os.fsencode, beside))


def test_what_is_no_file_is_no_sidecar_and_does_not_cost_the_track(tmp_path):
    touch(tmp_path, "a.mp3", "a.txt/notes")
    os.mkfifo(tmp_path / "a.lrc")
    (tmp_path / "a.mp3.lrc").symlink_to("nowhere")
    (tmp_path / "a.mp3.txt").symlink_to("a.mp3.txt")
    assert only_file(tmp_path).sidecars == ()


def test_adding_editing_renaming_or_removing_a_sidecar_changes_the_signature(tmp_path):
    touch(tmp_path, "a.mp3")
    signatures = [only_file(tmp_path).signature]
    for words in ("one", "one two"):
        (tmp_path / "a.txt").write_text(words)
        signatures.append(only_file(tmp_path).signature)
    sidecar = (tmp_path / "a.txt").rename(tmp_path / "a.lrc")
    assert len({*signatures, only_file(tmp_path).signature}) == 4
    assert only_file(tmp_path).changed_at == sidecar.stat().st_ctime
    sidecar.unlink()
    assert only_file(tmp_path).signature == signatures[0]
