"""`stack` in words, rows of cards and JSON."""

from rifflelab.comparison.tricks.class_rule import ClassRule
from rifflelab.models.refusal import Give, Message, RunCommand
from rifflelab.report.blocks.page import Note, Page, Picture, Table, listed
from rifflelab.report.recording.echo import card_rows
from rifflelab.workflows.analysis.tricks.stack import Stack, every_stack

CLASS_NAMES = {2: ("Ruly", "Unruly"), 3: ("First class", "Second class", "Third class")}


def stack_page(stack: Stack | None) -> Page:
    if stack is None:
        return [
            Message(
                "", RunCommand("stack", ("NAME",), then="to print one of these, top card first")
            ),
            Table(["name", "what it is"], list(every_stack().items()), text_columns=2),
        ]
    lead = f"{stack.name} has these {len(stack.order)} cards, from the top of a face-down deck."
    if stack.is_users_own:
        lead = f"This set-up passes: its {len(stack.order)} cards obey the rule, in strict turn."
    page: Page = [lead, Picture(card_rows(stack.order))]
    if stack.rule is None:
        return [*page, Note(stack.source)]
    another = [] if stack.is_users_own else [Give("seed", how="another", when="For another order")]
    return [*page, *_classes(stack.rule), Note(Message(stack.source, *another))]


def stack_document(stack: Stack | None) -> dict[str, object]:
    if stack is None:
        stacks = [{"name": name, "source": source} for name, source in every_stack().items()]
        return {"stacks": stacks, "cautions": []}
    return {
        "name": stack.name,
        "source": stack.source,
        "cards": len(stack.order),
        "order": stack.order,
        "rule": stack.rule.text if stack.rule else None,
        "classes": stack.rule.classes if stack.rule else None,
        "cautions": [],
    }


def _classes(rule: ClassRule) -> Page:
    left_out = f" Leave out {listed(rule.left_out)}." if rule.left_out else ""
    page: Page = [f"The rule is: {rule}.{left_out}"]
    for name, cards in zip(CLASS_NAMES[len(rule.classes)], rule.classes, strict=True):
        page.append(Picture(f"{name}:\n{card_rows(cards)}"))
    return page
