"""The user's own lessons, on the screen."""

from tests.support.records import learning, proposal

FOR_YOU = "For you, in all your projects"


def test_one_key_changes_whom_it_is_for(repo, mine, screen):
    repo.queue.write(proposal("a"), proposal("b", for_user=True))
    terminal = screen()
    assert FOR_YOU not in terminal.text
    terminal.press("m").see(FOR_YOU)
    assert (repo.queue.ids, repo.private_queue.ids) == (["b"], ["a"])  # the host is here
    terminal.press("a").see("Accepted")
    terminal.press("m").see("is now for this project").press("a").see("The queue is clear")
    assert (mine.learnings.ids, repo.learnings.ids) == (["a"], ["b"])
    terminal.press("3").see("accepted for you").quit()


def test_a_sentence_becomes_a_lesson_a_learning_moves_and_the_users_queue_is_pointed_to(repo, mine, screen):
    repo.learnings.write(learning("old"))
    mine.queue.write(proposal("a", for_user=True))
    terminal = screen().see("1 pending in your own queue · p opens it").press("n").see("Add a lesson")
    terminal.press("No emoji.\r").see(FOR_YOU, "a accepts it").press("a").see("Accepted")
    terminal.press("2").see("about-old").press("m").see("to your own").press("y").see("Moved")
    terminal.press("p").see("Your own lessons").press("\r").press("1").see("about-a")
    terminal.press("a").see("Accepted").quit()
    assert [record["subject"] for record in mine.learnings.records] == ["no-emoji", "about-old", "about-a"]
    assert repo.learnings.ids == []
