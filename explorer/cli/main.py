"""The entry point: run a command, and turn a refusal into one message."""

import atexit
import gc
import sys
from collections.abc import Sequence

from explorer.cli.parser import build_parser
from explorer.cli.serving.warming import warm_up
from explorer.cli.signals import Interruptions
from explorer.cli.telling import as_typed
from explorer.errors import ExplorerError, Undecided
from explorer.reading.options import as_arguments


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words.insert(0, "serve")
    arguments = build_parser().parse_args(words)
    gc.set_threshold(50_000, 10, 20)  # the libraries' many objects make each collection dear
    atexit.register(gc.freeze)  # and the last one, at the exit, would take half a second
    interruptions = Interruptions()
    try:
        with interruptions:
            if arguments.command == "serve":
                warm_up()
            from explorer.cli import commands  # heavy, and --help must not wait for it

            getattr(commands, arguments.command)(arguments)
    except BrokenPipeError:  # the reader of the output, such as `head`, has had enough
        return 0
    except Undecided as undecided:
        return _refuse(_with_example(undecided))
    except ExplorerError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except RuntimeError as error:
        if "no locator available" not in str(error):  # numba's words
            raise
        return _refuse("Compiled code cannot be kept: set NUMBA_CACHE_DIR to a writable folder.")
    except MemoryError:
        return _refuse("There is not enough memory for this data.")
    except KeyboardInterrupt as interrupt:
        return _refuse(f"Interrupted. {interrupt}".strip(), interruptions.exit_status)
    return 0


def _with_example(undecided: Undecided) -> str:
    """Add the answers for which there is evidence, as they are typed."""
    words, left = [], []
    for number, question in enumerate(undecided.questions, 1):
        if question.has_evidence:
            words += [word for one in question.answers[0].options for word in as_arguments(*one)]
        else:
            left.append(str(number))
    if not words:
        return str(undecided)
    beside = f", beside your own answer to {' and '.join(left)}" if left else ""
    return f"{undecided}\nFor example{beside}: {as_typed(words)}"


def _refuse(message: str, status: int = 1) -> int:
    print(f"hierarchy-explorer: {message}", file=sys.stderr)
    return status
