package io.reviewloop.sandbox.demo;

import static io.reviewloop.sandbox.InlineComment.on;
import static java.util.stream.Collectors.joining;

import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ScriptedWorker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The demo's pull requests, with what the reviewers and the worker will say about them. */
final class DemoScenarios {
    record Scenario(String expectation, String mode, FakePullRequest pullRequest) {}

    private DemoScenarios() {}

    static List<Scenario> createIn(Sandbox sandbox) {
        FakeRepository repository = sandbox.createRepository(
                "example-harbour/ferry-booking",
                Map.of(
                        "README.md", "# Ferry booking\n",
                        ".github/reviewloop.yml", "verify: for script in *.sh; do sh -n \"$script\"; done\n"));
        List<Scenario> scenarios = List.of(
                new Scenario("converges", "AUTO", converging(repository)),
                new Scenario("escalates", "AUTO", escalating(repository)),
                new Scenario("hits the recap gate", "AUTO", endless(repository)),
                new Scenario("awaits approval", "APPROVE", rounding(repository, "Round fares to whole cents")),
                new Scenario("is a dry run", "DRY_RUN", rounding(repository, "Round group fares to whole cents")),
                new Scenario("has two reviewers", "AUTO", withTwoReviewers(sandbox)));
        scenarios.forEach(scenario -> scenario.pullRequest().copilot().takes(Duration.ofMillis(700)));
        return scenarios;
    }

    private static FakePullRequest converging(FakeRepository repository) {
        FakePullRequest pr = repository.openPullRequest("Half fares for children", Map.of("fare.sh", """
                # Children up to and including 15 pay half.
                age=$1
                fare=$2
                if [ "$age" -lt 15 ]; then fare=$((fare / 2)); fi
                echo "$fare"
                """));
        pr.copilot()
                .will(
                        CopilotScript.findings(
                                on("fare.sh", 4, "A 15-year-old pays the full fare, though the comment says half.")
                                        .withSeverity("HIGH"),
                                on("fare.sh", 5, "`$fare` is not quoted, so the shell can split it.")
                                        .withSeverity("MEDIUM"),
                                on("fare.sh", 2, "Consider renaming `age` to `passenger_age`.")),
                        CopilotScript.findings(
                                on("fare.sh", 3, "A missing fare is treated as zero, so the passenger travels free.")));
        pr.worker()
                .fixes(
                        "15-year-old",
                        "The age test is now `-le 15`.",
                        task -> task.replace("fare.sh", "-lt 15", "-le 15"));
        pr.worker()
                .judgesDefect(
                        "can split it",
                        "decline.incorrect",
                        "It is in double quotes, so the shell does not split it.",
                        ScriptedWorker.Citation.of("fare.sh", 5, "echo \"$fare\""));
        pr.worker()
                .givesSecondOpinion("can split it", "AGREE", "A fare with a space in it is still printed as one word.");
        pr.worker().judges("renaming", "decline.style", "There is only one age in this five-line script.");
        pr.worker()
                .fixes(
                        "missing fare",
                        "The script now stops when no fare is given.",
                        task -> task.replace("fare.sh", "fare=$2", "fare=${2:?give a fare}"));
        return pr;
    }

    private static FakePullRequest escalating(FakeRepository repository) {
        FakePullRequest pr = repository.openPullRequest("Refund cancelled sailings", Map.of("refund.sh", """
                for ticket in $(tickets "$1"); do
                  pay_back $ticket
                done
                """));
        pr.copilot()
                .will(CopilotScript.findings(
                        on("refund.sh", 2, "`$ticket` is unquoted, so a `*` in it would be expanded."),
                        on("refund.sh", 1, "Refunds should go through a queue, so that a crash cannot pay twice.")));
        pr.worker()
                .fixes(
                        "unquoted",
                        "Quoted `$ticket`.",
                        task -> task.replace("refund.sh", "pay_back $ticket", "pay_back \"$ticket\""));
        pr.worker()
                .fixes(
                        "queue",
                        "Refunds are now queued.",
                        task -> task.replace("refund.sh", "  pay_back", "  enqueue pay_back"));
        pr.worker()
                .judges(
                        "queue",
                        "escalate.design",
                        "A queue would make refunds safe to repeat, but it is a new service to run.");
        return pr;
    }

    private static FakePullRequest withTwoReviewers(Sandbox sandbox) {
        FakePullRequest pr = sandbox.createRepository(
                        "example-harbour/ferry-gates", Map.of(".github/reviewloop.yml", """
                        verify: sh -n board.sh
                        reviewers:
                          copilot: required
                          coderabbit: required
                        """))
                .openPullRequest("Close the gate when the ferry is full", Map.of("board.sh", """
                        aboard=$1
                        seats=$2
                        if [ "$aboard" -gt "$seats" ]; then echo closed; else echo open; fi
                        """));
        pr.copilot()
                .will(CopilotScript.findings(on(
                        "board.sh",
                        3,
                        "The gate stays open when every seat is taken, so one passenger too many boards.")));
        pr.codeRabbit()
                .will(BotScript.findings(
                        on("board.sh", 3, "Off by one: `-gt` leaves the gate of a full ferry open.")
                                .withSeverity("HIGH"),
                        on(
                                "board.sh",
                                2,
                                "Without a number of seats the test fails, and the gate is reported as open.")));
        pr.codeRabbit().takes(Duration.ofMillis(1500));
        pr.codeRabbit().reviewOnPush();
        pr.codeRabbit().start();
        pr.worker().merges("every seat", "Off by one");
        for (String wording : List.of("every seat", "Off by one")) {
            pr.worker().fixes(wording, "The gate now closes at `-ge`.", task -> task.replace("board.sh", "-gt", "-ge"));
        }
        pr.worker()
                .fixes(
                        "number of seats",
                        "The script now stops when no number of seats is given.",
                        task -> task.replace("board.sh", "seats=$2", "seats=${2:?give the seats}"));
        return pr;
    }

    private static FakePullRequest rounding(FakeRepository repository, String title) {
        FakePullRequest pr = repository.openPullRequest(title, Map.of("round.sh", """
    # Rounds tenths of a cent to the nearest cent.
    tenths=$1
    echo $((tenths / 10))
    """));
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("round.sh", 3, "This rounds down, not to the nearest cent: 19 tenths become 1 cent.")));
        pr.worker()
                .fixes(
                        "rounds down",
                        "Added half a cent before dividing.",
                        task -> task.replace("round.sh", "tenths / 10", "(tenths + 5) / 10"));
        return pr;
    }

    private static FakePullRequest endless(FakeRepository repository) {
        String timetable = IntStream.rangeClosed(1, 30)
                .mapToObj("echo 'Sailing %d'\n"::formatted)
                .collect(joining());
        FakePullRequest pr = repository.openPullRequest("Print the timetable", Map.of("timetable.sh", timetable));
        pr.copilot()
                .willAlways(round -> CopilotScript.findings(
                        on("timetable.sh", round, "The label of sailing %d could be clearer.".formatted(round))));
        IntStream.rangeClosed(1, 30)
                .forEach(round -> pr.worker()
                        .fixes(
                                "sailing %d could".formatted(round),
                                "Reworded the label.",
                                task -> task.replace(
                                        "timetable.sh",
                                        "'Sailing %d'".formatted(round),
                                        "'Sailing number %d'".formatted(round))));
        pr.worker().judges("could be clearer", "fix.local", "A small improvement to a label.");
        pr.worker()
                .recaps(
                        "HAND_OFF",
                        "These rounds have only reworded labels, and none found a defect. This is ready for a person to merge.");
        return pr;
    }
}
