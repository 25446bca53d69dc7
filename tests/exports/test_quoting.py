import json
import re
import subprocess
import sys

import pytest

import explorer as ex
from explorer.exports.quoting import shell_line
from explorer.exports.reproduce import command_for

USUAL = ["my flows.csv", "it's", "year<2020", "kind!=a,b", "R&D|^", "Köln", "a\\b", "*", "(x)", ""]
AWKWARD = ["$HOME", "`id`", "%PATH%", "5%", 'a "b" & c', "end\\", '\\"', "a\\%b", "hey!x", "%%"]


def as_cmd_reads(line):
    """cmd's pass over the line, and then the C runtime's, by Microsoft's descriptions of both."""
    assert not re.search(r"%\w+%", line)
    pieces = line.split('"')
    assert not any(re.search("[&|<>]", outside) for outside in pieces[::2])
    pieces[::2] = [outside.replace("^", "") for outside in pieces[::2]]
    words, is_quoted, rest = [""], False, '"'.join(pieces)
    while rest:
        token = re.match(r'\\*"|.', rest)[0]
        rest = rest[len(token) :]
        if token == " " and not is_quoted:
            words.append("")
        elif not token.endswith('"'):
            words[-1] += token
        else:
            backslashes, is_escaped = divmod(len(token) - 1, 2)
            words[-1] += "\\" * backslashes
            if is_escaped:
                words[-1] += '"'
            elif is_quoted and rest.startswith('"'):
                words[-1], rest = words[-1] + '"', rest[1:]
            else:
                is_quoted = not is_quoted
    return words


def test_this_systems_shell_hands_every_word_on():
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    line = shell_line([*echo, *USUAL, *AWKWARD], "cmd" if sys.platform == "win32" else "posix")
    assert json.loads(subprocess.check_output(line, shell=True)) == [*USUAL, *AWKWARD]


@pytest.mark.parametrize("word", [*USUAL, *AWKWARD])
def test_cmd_hands_every_word_on(word):
    assert as_cmd_reads(shell_line(["a", word, "b c"], "cmd")) == ["a", word, "b c"]


def test_the_shown_command_is_one_for_both_shells(write):
    assert shell_line(USUAL) == shell_line(USUAL, "cmd")
    file = write("from,to,year\na,b,1\nb,c,1\nc,a,1\nc,d,2\n", "my flows.csv")
    run = ex.evolve(ex.load(file, source="from", target="to", where="year<2"), generations=0)
    assert command_for(run) == command_for(run, shell="cmd")
    assert {"my flows.csv", "year<2"} <= set(as_cmd_reads(command_for(run)))
