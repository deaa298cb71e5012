"""Text that is hard to decode or split: quotes in labels, huge cells, and oddities far down."""

import csv
import threading
from itertools import product

from reporter.ingest.sources.text import CHUNK
from tests.ingest.helpers import errors, read, refusal, write


def test_a_quote_inside_a_label():
    labels = ['12"', 'say "a", b', '{"k": "a \\"b\\""}', "O'Brien/"]
    files, datasets = [], []
    for label, delimiter, escape in product(labels, ",;", ["doubled", "as Spark does"]):
        dataset = f"{len(files)} {label}"
        if escape == "doubled":
            cell = dataset.replace('"', '""')
        else:
            cell = dataset.replace("\\", "\\\\").replace('"', '\\"')
        files.append(write(f"{len(files)}.csv", f'dataset{delimiter}mae\n"{cell}"{delimiter}2\n'))
        datasets.append(dataset)
    assert {setting.dataset for setting in read(*files, scale=9).settings} == set(datasets)


def test_a_character_across_two_chunks_is_utf8():
    start = "query,true,noisy,dataset\n"
    padding = "x" * (CHUNK - len(start) - len(",1,3,") - 1)
    assert read(write("a.csv", f"{start}{padding},1,3,é\n"), scale=9).settings[0].dataset == "é"


def test_a_byte_that_is_not_utf8_is_placed_far_below_the_first_accent():
    rows = "".join(f"é{at},1,2\n" for at in range(300_000))
    write("a.csv", f"query,true,noisy\n{rows}".encode() + "é,1,2\n".encode("cp1252"))
    assert refusal("a.csv", scale=9).startswith("a.csv, line 300002 has bytes that are not utf-8")


def test_a_comma_in_one_label_does_not_split_aligned_text():
    assert errors(read(write("a.txt", "query true noisy\na 1 2\nb,c 1 4\n"), scale=9)) == [[2]]


def test_the_csv_modules_limit_is_never_changed():
    write("a.csv", f"Title\nquery,true,noisy\n{'x' * 200_000},1,3\n")
    seen, found = {csv.field_size_limit()}, []
    threads = [
        threading.Thread(target=lambda: found.append(errors(read("a.csv", scale=9))))
        for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():
            seen.add(csv.field_size_limit())
            thread.join(0.001)
    assert (len(seen | {csv.field_size_limit()}), found) == (1, [[[2]]] * 3)


def test_sparks_escape_is_found_far_below_the_head():
    rows = "".join(f"a,{at},1,2\n" for at in range(20_000))
    write("a.csv", f'dataset,query,true,noisy\n{rows}"b \\"c\\"",0,1,2\n')
    assert [s.dataset for s in read("a.csv", scale=9).settings] == ["a", 'b "c"']
