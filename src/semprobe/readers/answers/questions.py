"""Where a person was asked several things about one sentence, which is the study's question."""

from collections import defaultdict
from collections.abc import Mapping

from semprobe.errors import SemprobeError
from semprobe.readers.answers.raw import TIDY, Answer, LeftOut, Run, quoted
from semprobe.readers.answers.typography import plain, sentence_key
from semprobe.readers.answers.values import Values
from semprobe.readers.design import Design


def keep_one_question(
    design: Design, rows: Mapping[Answer, int], values: Values, wanted: str
) -> None:
    """Leave out the answers to other questions. `wanted` is the user's choice of one, if any."""
    sentences = [plain(each) for each in design.items["sentence"]]
    asked = {answer: _asked(answer, sentences[row]) for answer, row in rows.items()}
    by_question = defaultdict(list)
    for answer, question in asked.items():
        by_question[question].append(answer)
    if wanted:
        others = set(by_question) - _chosen(list(by_question), wanted)
    else:
        others = _beside_the_study(design, rows, asked, values)
    for question in others:
        for answer in by_question[question]:
            answer.left_out = LeftOut.OTHER_QUESTION

    earlier: dict[tuple[Run, int], list[Answer]] = defaultdict(list)
    for answer, row in rows.items():
        if answer.left_out or not plain(answer.response):
            continue
        for other in earlier[answer.run, row]:
            if asked[other] != asked[answer]:
                raise _two_questions(other, answer, asked)
            if other.trial == answer.trial:
                raise _two_answers(other, answer)
        earlier[answer.run, row].append(answer)


def _asked(answer: Answer, sentence: str) -> str:
    """The question in words that are the same for every sentence."""
    text = plain(answer.about.shown).replace(sentence, "[sentence]")
    if sentence_key(sentence) in sentence_key(text):  # with other spaces
        text = sentence_key(text).replace(sentence_key(sentence), "[sentence]")
    return " ".join(f"{plain(answer.question)} {text}".split())


def _chosen(questions: list[str], wanted: str) -> set[str]:
    words = plain(wanted).casefold()
    chosen = {each for each in questions if words == each.casefold()}
    if chosen := chosen or {each for each in questions if words in each.casefold()}:
        return chosen
    known = ", ".join(map(quoted, questions[:5]))
    raise SemprobeError(f"no question has the words {quoted(wanted)}; the files have {known}")


def _beside_the_study(
    design: Design, rows: Mapping[Answer, int], asked: Mapping[Answer, str], values: Values
) -> set[str]:
    """The questions that cannot be the study's, and come with another that can."""
    together = defaultdict(set)
    given: dict[str, dict[object, Answer]] = defaultdict(dict)  # each question's distinct answers
    for answer, row in rows.items():
        together[answer.run, row].add(asked[answer])
        given[asked[answer]].setdefault((answer.response, answer.buttons, row), answer)

    def could_be_it(question: str) -> bool:
        answers = [each for each in given[question].values() if plain(each.response)]
        responses = {each.response for each in answers}
        if responses == {"0"} and all(each.buttons == () for each in answers):
            return False  # a button that only goes on
        # More than a yes and a no may be a scale, in words that need --codes.
        may_be_scale = bool(design.scale) and len(responses) > 2
        return may_be_scale or any(_is_readable(each, rows[each], values) for each in answers)

    rivals = {frozenset(each) for each in together.values() if len(each) > 1}
    possible = set(filter(could_be_it, frozenset[str]().union(*rivals)))
    return {question for each in rivals if each & possible for question in each - possible}


def _is_readable(answer: Answer, row: int, values: Values) -> bool:
    try:
        return values.read(answer, row) is not None
    except SemprobeError:
        return answer.buttons == ()  # a position may be anything


def _two_questions(first: Answer, second: Answer, asked: Mapping[Answer, str]) -> SemprobeError:
    repeats = ". If they are one question asked twice, remove the column that differs"
    return SemprobeError(
        f"{first} and {second.place} answer two questions about one sentence: {asked[first]!r} and "
        f"{asked[second]!r}. Say which is the study's, with --question and those words or some of "
        f"them{repeats * (first.run.program == TIDY)}"
    )


def _two_answers(first: Answer, second: Answer) -> SemprobeError:
    repeats = (
        ". If two people share a name, rename one. If the sentence was shown twice, add a column "
        "that numbers the trials"
    )
    return SemprobeError(
        f"{first} and {second.place} are both one person's answer to one sentence "
        f"({quoted(first.response)} and {quoted(second.response)}). If one is a copy, or answers "
        f"another question, remove it{repeats * (first.run.program == TIDY)}"
    )
