"""Each real agent on its own screen: what survives compaction and /clear, and the history that it writes."""

import time

import pytest

from proposals_tui.store.agents.known import agent_named
from tests.agents.test_delivery import lesson, lessons_in, tie_to_new_files
from tests.support.records import proposal

pytestmark = pytest.mark.agents

# The command, what shows that it is ready, its command to compact, and what shows that this is done.
SCREENS = {
    "claude": ("claude", "shift+tab", "/compact", "Compacted"),
    "codex": ("codex --dangerously-bypass-hook-trust", "default ·", "/compact", "Context compacted"),
    "copilot": ("copilot", "? help", "/compact", "Compaction completed"),
    "gemini": ("gemini", "Type your message", "/compress", "compressed from"),
}
PROMPTS = ["First tied/a.py please", "Größe stays as typed", "Again tied/a.py now", "Anew tied/a.py now"]
# Gemini compresses only if that saves something, and stops an answer that repeats itself.
LONG_ANSWER = " ".join(["A long answer.", *map(str, range(10_000, 11_500))])


@pytest.mark.parametrize("agent", SCREENS)
def test_lost_lessons_come_again_and_the_prompts_can_be_read(plain, isolated, agent):
    command, is_ready, compact, is_compacted = SCREENS[agent]
    plain.run("connect", agent)
    plain.learnings.write(lesson("any"), *tie_to_new_files(plain, "tied"))
    plain.queue.write(proposal("a"))
    began = time.time()

    def request_for(prompt):
        """Types a prompt, waits for its answer, and returns what the model was sent."""
        terminal.enter(prompt)
        terminal.until(lambda: "Done." in terminal.text.partition(prompt)[2] and sent(prompt), "the answer")
        return sent(prompt)[0]

    def sent(prompt):
        return [request for request in isolated.requests if prompt in request]

    with isolated.interactive(command, ("say", f"{LONG_ANSWER}\n\nAnswered.")) as terminal:
        terminal.see(is_ready).enter(PROMPTS[0]).see("Answered.")
        before = request_for(PROMPTS[1])
        terminal.enter(compact).see(is_compacted)
        compacted = request_for(PROMPTS[2])
        terminal.enter("/clear").lose(PROMPTS[2])
        cleared = request_for(PROMPTS[3])
        is_told = "1 proposal waits" in terminal.text
        terminal.burst("!").enter("expr 6000 + 789").see("6789")

    assert "A long answer." in before and "A long answer." not in compacted
    assert PROMPTS[2] not in cleared
    assert lessons_in(before) == lessons_in(compacted) == lessons_in(cleared) == ["any", "tied"]
    assert is_told == (agent != "copilot")  # which shows no message of a hook
    if not agent_named(agent).keeps_prompts:
        return
    typed = agent_named(agent).typed_prompts([plain.root])
    assert [prompt.text for prompt in typed] == PROMPTS
    assert all(int(began) <= prompt.time <= time.time() and prompt.session for prompt in typed)
    asked = plain.run("import", "--sessions", agent, "--dry-run").out
    assert all(prompt in asked for prompt in PROMPTS) and "expr 6000" not in asked
