"""A claim's whole tree, and who argued what."""

from collections import defaultdict

from bot.cards import arguments as tree
from bot.cards.card import Line, bold, line
from bot.cards.caveats import caveats
from bot.cards.claim_card import next_step
from bot.cards.figures import figure
from bot.cards.fit import fullest
from bot.cards.listing import outcome_label
from bot.cards.sections import paragraph, section
from bot.cards.text import WHOLE, clip, italic, model_name
from engine.marge.verdict import Argument, ClaimVerdict
from locales.translator import Translator


def claim_details(verdict: ClaimVerdict, t: Translator) -> list[Line]:
    lines: list[Line] = []
    for part in verdict.parts:
        lines += paragraph([_part_title(part, t), *fullest(caveats(part, t))]) + _tree(part, t)
    if not verdict.parts:
        lines += _tree(verdict, t)
    if any(claim.arguments for claim in verdict.claims):
        lines += paragraph([line(italic(t("card.weights_explained")))])
    return lines


def claim_debate(verdict: ClaimVerdict, t: Translator) -> list[Line]:
    lines: list[Line] = []
    for part in verdict.parts:
        lines += paragraph([_part_title(part, t)]) + claim_debate(part, t)
    if verdict.parts:
        return lines
    said: dict[str, list[Line]] = defaultdict(list)
    for seat in verdict.judgements:
        roles = [seat.role] if seat.role else []
        for speaker in _speakers(verdict, [seat.model], roles, t):
            role = f" ({clip(seat.role, 60)})" if roles and len(verdict.models) > 1 else ""
            said[speaker].append(line(italic(t(f"card.judged.{seat.side or 'unsure'}") + role)))
    for argument in sorted(verdict.arguments, key=lambda each: each.parent is not None):
        stance = tree.aim(argument, t)
        text = line(bold(tree.tag(argument.id)), f" {stance}: {clip(argument.text, WHOLE)}")
        people = [clip(argument.person, 60)] if argument.person else []
        for speaker in people or _speakers(verdict, argument.models, argument.roles, t):
            said[speaker].append(text)
    return [each for speaker, texts in said.items() for each in section(speaker, texts)]


def _speakers(
    verdict: ClaimVerdict, models: list[str], roles: list[str], t: Translator
) -> list[str]:
    if len(verdict.models) == 1 and roles:
        return [f"{model_name(verdict.models[0])} · {clip(role, 60)}" for role in roles]
    return [model_name(model) for model in models] or [t("card.no_author")]


def _part_title(part: ClaimVerdict, t: Translator) -> Line:
    return line(bold(f"{outcome_label(part.outcome, t)}: {clip(part.statement, 300)}"))


def _tree(verdict: ClaimVerdict, t: Translator) -> list[Line]:
    lines = paragraph(next_step(verdict, t, WHOLE))
    for stance in ("for", "against"):
        branches = [
            each
            for argument in tree.side(verdict, stance)
            for each in paragraph(_branch(verdict, argument, t))
        ]
        lines += section(t(f"card.section.{stance}"), branches)
    doubts = [tree.assumption_line(verdict, each, t, WHOLE) for each in verdict.assumptions]
    if verdict.flip:
        doubts.append(tree.flip_line(verdict.flip, t))
    unscored = [line(f"• {clip(text, WHOLE)}") for text in verdict.unscored]
    return [
        *lines,
        *section(t("card.section.doubts"), doubts),
        *section(t("card.section.unscored"), unscored),
    ]


def _branch(verdict: ClaimVerdict, argument: Argument, t: Translator, depth: int = 0) -> list[Line]:
    name = tree.tag(argument.id)
    if depth:
        name = f"{'↳' * depth} {name} {tree.stance_name(argument, t)}:"
    notes = [tree.credit(verdict, argument, t, WHOLE)]
    if argument.impact and not depth:
        notes.append(t("card.impact", impact=figure(f"{abs(argument.impact):.2g}", t)))
    if against := tree.rebuttal(verdict, argument):
        notes.append(t("card.countered_by", argument=tree.tag(against.id)))
    lines = [line(bold(name), f" {clip(argument.text, WHOLE)} ", italic(f"({' · '.join(notes)})"))]
    if argument.source:
        lines.append(tree.citation_line(argument.source, t, WHOLE))
    for reply in tree.under(verdict, argument.id):
        lines += _branch(verdict, reply, t, depth + 1)
    return lines
