"""One sitting at one project: the latest reading of its files, and the way that the screen writes."""

import time
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from proposals_tui.model.actions.decisions import DECIDED_STATES
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store import Project, StoreError
from proposals_tui.store.host import summaries
from proposals_tui.store.host.run import read_run
from proposals_tui.store.host.worktrees import main_checkout
from proposals_tui.store.questions.advisor import Advisor
from proposals_tui.tui.state.advice_feed import AdviceFeed
from proposals_tui.tui.state.review_list import Review, Update


class Message(NamedTuple):
    text: str = ""
    tone: str = "muted"  # a style's name


class Audit(NamedTuple):
    problems: int
    stranded: int = 0


class Sitting:
    def __init__(self, project: Project, *, demo: bool = False) -> None:
        self.project, self.demo = project, demo
        self.message = Message()
        self.refusals = 0  # whenever this grows, the keys typed ahead are dropped
        self.wrote_last = False
        self._began = time.time()
        try:
            project.ledger.settle()
        except StoreError as error:
            self.say(str(error), "bad")
        self.snapshot = project.read()
        self.run, self.refused = read_run(project.root), summaries.refused(project.root)
        self.main_checkout = main_checkout(project.root)
        self.audit, self.audit_is_due = Audit(len(unusable(self.snapshot))), True
        self.review = Review()
        self.advisor = Advisor(project.root)
        self.advice = AdviceFeed(self.advisor, self.snapshot)

    def say(self, text: str, tone: str = "muted") -> None:
        self.message = Message(text, tone)

    def refuse(self, text: str) -> None:
        self.say(text, "bad")
        self.refusals += 1

    def poll(self) -> tuple[bool, Update | None]:
        """Has anything on disk changed? If a shared file has, also what that did to the review list."""
        around = read_run(self.project.root), summaries.refused(self.project.root)
        changed, (self.run, self.refused) = around != (self.run, self.refused), around
        if not (update := self._follow(ours=False)):
            return changed, None
        self.audit_is_due = True
        if update.under_cursor:
            self.say(update.under_cursor, "warn")
        elif update.arrived:
            waves = ", ".join(dict.fromkeys(line.wave for line in update.arrived))
            self.say(f"{counted(len(update.arrived), 'new proposal')} in {waves}.", "accent")
        elif update.left:
            self.say(f"{counted(update.left, 'proposal')} left the queue from elsewhere.", "warn")
        return True, update

    def _follow(self, *, ours: bool) -> Update | None:
        snapshot = self.project.read()
        if snapshot is self.snapshot:
            return None
        self.snapshot, self.wrote_last = snapshot, ours
        self.advice.follow(snapshot)
        return self.review.follow(snapshot, ours=ours)

    def write(self, work: Callable[[], Result], many: str = "Changed {}.", noun: str = "proposal") -> Result:
        """Commit now, so that the screen never shows what the disk lacks, and say what came of it."""
        try:
            result = work()
        except StoreError as error:
            result = Result(skipped=[Skipped("", "failed", str(error))])
        if result.done:
            self._follow(ours=True)
            self.audit_is_due |= self.audit != Audit(0)
            said = (
                result.messages[0]
                if len(result.messages) == 1
                else many.format(counted(len(result.done), noun))
            )
            self.say(f"{said} {_left_out(result.skipped)}".strip(), "good" if result.ok else "warn")
        elif result.ok:
            self.say(_left_out(result.skipped) or "Nothing to do.")
        else:
            self.poll()
            self.review.surprise = ""  # the refusal says it
            self.refuse(_left_out(result.skipped))
        return result

    def run_audit(self, snapshot: Snapshot) -> Audit:
        """Reads more files and the journal, so it runs in a thread, and touches nothing of ours."""
        from proposals_tui.store.questions.checks import check
        from proposals_tui.store.questions.stranded import find_stranded

        return Audit(len(check(self.project, snapshot)), len(find_stranded(self.project, snapshot).lines))

    def summary(self) -> str:
        ledger = self.project.ledger
        journal = takewhile(lambda recorded: recorded.at > self._began - 1, ledger.journal.readable())
        ours = (r.change.action for r in journal if r.stands and r.batch in ledger.own_batches)
        counts = Counter(DECIDED_STATES.get(action) for action in ours)
        decided = [
            f"{counts[state]} {state}" for state in ("accepted", "merged", "discarded") if counts[state]
        ]
        where = "the demo (now deleted)" if self.demo else self.project.root
        pending = len(self.project.read().pending)
        return f"{', '.join(decided) or 'Nothing decided'}; {pending} pending in {where}"


def _left_out(skipped: list[Skipped]) -> str:
    if len(skipped) <= 1:
        return "".join(skip.message for skip in skipped)
    if stopped := next((skip for skip in skipped if not skip.id), None):
        return stopped.message
    reasons = ", ".join(f"{count} {code}" for code, count in Counter(skip.code for skip in skipped).items())
    return f"{len(skipped)} left as they were: {reasons}."
