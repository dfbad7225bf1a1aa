"""Tying records to the triggers that their opinions suggest."""

from collections.abc import Mapping, Sequence
from shlex import quote

from proposals_tui.model.actions.corrections import edit_learning, edit_proposal
from proposals_tui.model.advice.opinion import Opinion, in_words
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.edits import Change
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.advice.advisor import Advisor
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.doubts.opinions import Opinions


class Tying:
    """Works out which triggers records would gain from their opinions, and adds them."""

    def __init__(self, files: Workspace, advisor: Advisor, opinions: Opinions) -> None:
        self._files = files
        self._advisor = advisor
        self._opinions = opinions

    def tie(
        self, snapshot: Snapshot, lines: Sequence[Line], *, guards: bool = False, dry_run: bool = False
    ) -> Result:
        """Adds each record's suggested triggers, as one undo, and says why any other record got none."""
        self._advisor.notice_changes()
        additions = self.additions(snapshot, lines, guards=guards)
        result = self.add(*additions, additions=additions, dry_run=dry_run)
        opinions = self._opinions.on_each(snapshot, lines)
        result.skipped += [_left_untied(line, opinions.get(line)) for line in lines if line not in additions]
        unguarded = sum(bool(set(one.guards) - set(line.guards)) for line, one in opinions.items())
        if unguarded and not guards:
            result.notes.append(f"`--guards` adds the guards suggested for {counted(unguarded, 'lesson')}.")
        without_cues = sum(opinion.cues is None for opinion in opinions.values())
        if without_cues:
            count = counted(without_cues, "opinion")
            result.notes.append(f"An earlier release gave {count} no cues. `opinion --again` asks for them.")
        return result

    def additions(
        self, snapshot: Snapshot, lines: Sequence[Line], *, guards: bool = False
    ) -> dict[Line, Triggers]:
        """Returns the triggers that each record would gain from its opinion, if it would gain any.

        Guards interrupt an agent, so they are among these only on request.
        """
        additions = {}
        for line, opinion in self._opinions.on_each(snapshot, lines).items():
            suggested = self._opinions.triggers_of(opinion)._replace(guards=opinion.guards if guards else [])
            added = _gained(line.triggers, suggested)
            if added:
                additions[line] = added
        return additions

    def add(self, *lines: Line, additions: Mapping[Line, Triggers], dry_run: bool = False) -> Result:
        """Gives these records their additions, as one undo. One that has changed meanwhile is refused."""
        before = self._files.begin(dry_run)

        def tied(snapshot: Snapshot, line: Line) -> Change:
            fields = line.triggers.joined(additions[line]).changes_from(line.triggers)
            is_learning = line.id in before.learnings.by_id and not before.is_pending(line)
            if is_learning:
                change = edit_learning(snapshot, line, fields=fields)
            else:
                change = edit_proposal(snapshot, line, fields=fields)
            return change._replace(message=f"Tied {line.label} to {in_words(additions[line])}.")

        return self._files.apply(tied, lines, dry_run)


def _gained(own: Triggers, suggested: Triggers) -> Triggers:
    """Returns the suggested triggers that a record lacks, as far as its limits leave room for them."""
    known_cues = {cue.casefold() for cue in own.cues}
    new_cues = [cue for cue in suggested.cues if cue.casefold() not in known_cues]
    known_paths = {path.removeprefix("./").rstrip("/") for path in own.paths}
    new_paths = [path for path in suggested.paths if path not in known_paths]
    after = own.topped_up(Triggers(new_paths, suggested.globs, new_cues, suggested.guards))
    return Triggers(
        [path for path in after.paths if path not in own.paths],
        [glob for glob in after.globs if glob not in own.globs],
        [cue for cue in after.cues if cue not in own.cues],
        [guard for guard in after.guards if guard not in own.guards],
    )


def _left_untied(line: Line, opinion: Opinion | None) -> Skipped:
    """Returns the reason why a record gained no trigger."""
    if not opinion:
        step = f"`proposals-tui opinion {quote(line.id)}` asks for one"
        return Skipped(line.id, SkipCode.NO_OPINION, f"{line.label} has no current opinion. {step}.")
    if not (opinion.triggers or opinion.guards):
        return Skipped(line.id, SkipCode.ALREADY_DONE, f"The opinion on {line.label} ties it to nothing.")
    return Skipped(line.id, SkipCode.ALREADY_DONE, f"The opinion on {line.label} has nothing left to add.")
