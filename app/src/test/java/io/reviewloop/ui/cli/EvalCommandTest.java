package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestTerminal;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.workspace.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class EvalCommandTest {
    private static final String UNCONFINED = "--reviewloop.worker.confined=false";
    private static final String RULES = "--reviewloop.worker.kind=rules";
    private static final String COMMENTS = """
            {"id": "c1", "repo": "harbour/ferry", "path": "fare.py", "line": 2, "body": "This divides by zero.", "label": "fix", "defect": true}
            {"id": "c2", "repo": "harbour/ferry", "path": "fare.py", "line": null, "body": "[nitpick] Consider a more descriptive name.", "label": "decline", "defect": false}
            {"id": "c3", "repo": "harbour/ferry", "path": "guide.md", "line": 1, "body": "Typo.\\n```suggestion\\nYou receive a ticket.\\n```", "label": "fix", "defect": false}
            """;

    @TempDir
    Path folder;

    private TestTerminal.Run eval(String comments, String... arguments) throws IOException {
        Files.writeString(folder.resolve("comments.jsonl"), comments);
        return run(Stream.concat(Stream.of("eval", "comments.jsonl"), Stream.of(arguments))
                .toArray());
    }

    private TestTerminal.Run run(Object... arguments) {
        return new TestTerminal(folder, folder.resolve("data")).run(arguments);
    }

    private String agent(String script) throws IOException {
        return "--reviewloop.worker.command=sh," + Files.writeString(folder.resolve("agent.sh"), script);
    }

    @Test
    void withoutACheckoutEvalReportsWhatTheRulesWorkerCouldNotCheck() throws IOException {
        assertThat(eval(COMMENTS, RULES, "--reviewloop.data-dir=" + folder.resolve("data"))
                        .exits(0)
                        .out())
                .containsIgnoringWhitespaces(
                        "Labelled fix 0 0 2",
                        "Labelled decline 0 1 0",
                        "Decided without a person: 1 of 3 (33.3%)",
                        "Defects declined: 0 of 1")
                .contains("because the code is missing: 1 suggestion.");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void withACheckoutEvalComparesSuggestionsWithTheCode() throws IOException {
        WorkerTaskFixtures.checkout(folder.resolve("ferry"), Map.of("guide.md", "You recieve a ticket.\n"));

        JsonNode score =
                eval(COMMENTS, RULES, "--checkout", "ferry", "--json").exits(0).json();

        assertThat(score.at("/matrix/fix").toString()).isEqualTo("{\"fix\":1,\"decline\":0,\"escalate\":1}");
        assertThat(score.at("/decisions/2/rule").asString()).isEqualTo("fix.local");
        assertThat(score.path("settled").asInt()).isEqualTo(2);
    }

    @Test
    void aJudgeGetsTheOtherRubricButNoLabelAndItsDeclinedDefectsAreNamed() throws IOException {
        Files.writeString(
                folder.resolve("strict.yml"), "rubric:\n  - id: decline.legacy\n    when: The code is frozen.\n");
        String agent = agent("""
                cat > '%s/input'
                echo '{"decisions": [{"id": 1, "action": "DECLINE", "rule": "decline.legacy", "rationale": "Frozen."},
                                     {"id": 2, "action": "FIX", "rule": "fix.invented"}]}'""".formatted(folder));

        assertThat(eval(COMMENTS, agent, UNCONFINED, "--rubric=strict.yml")
                        .exits(0)
                        .out())
                .containsIgnoringWhitespaces(
                        "The command worker",
                        "Labelled fix 0 1 1",
                        "Labelled decline 0 0 1",
                        "Defects declined: 1 of 1 (100.0%) c1, decline.legacy: Frozen.");
        assertThat(folder.resolve("input"))
                .content()
                .contains("The code is frozen.", "The code is not at hand")
                .doesNotContain("label", "\"defect\":");
    }

    @Test
    void evalChecksQuotesAndGetsASecondOpinionAsALoopDoes() throws IOException {
        WorkerTaskFixtures.checkout(folder.resolve("ferry"), Map.of("fare.py", "if seats == 0:\n"));
        String agent = agent("""
                decline() {
                  echo '{"id": '$1', "action": "DECLINE", "rule": "decline.incorrect", "rationale": "No.",
                         "evidence": [{"path": "fare.py", "line": 1, "quote": "'$2'"}]}'
                }
                case $(cat) in
                  '{"task":"triage"'*) echo "{\\"decisions\\": [$(decline 1 'seats == 1'), $(decline 2 'seats == 0'), $(decline 3 'seats == 0')]}";;
                  *) echo '{"opinions": [{"id": 1, "verdict": "AGREE"}, {"id": 2, "verdict": "DISAGREE"}]}';;
                esac""");

        JsonNode score = eval(
                        COMMENTS,
                        agent,
                        UNCONFINED,
                        "--reviewloop.worker.second-opinion=true",
                        "--checkout=ferry",
                        "--json")
                .exits(0)
                .json();

        assertThat(score.findValuesAsString("rule"))
                .containsExactly("rail.evidence", "decline.incorrect", "rail.disagreement");
        assertThat(score.path("modelRuns").asInt()).isEqualTo(2);
    }

    @Test
    void eachRowIsJudgedOnItsOwnCommitWithoutHistory() throws IOException {
        Path ferry = WorkerTaskFixtures.checkout(folder.resolve("clones/ferry"), Map.of("fare.py", "total / seats\n"));
        var git = new Git(ferry, Map.of(), Map.of("user.name", "Ada", "user.email", "ada@example.com"));
        Files.writeString(ferry.resolve("fare.py"), "total / max(seats, 1)\n");
        git.run("commit --all -m", "Fix the division by zero");
        Files.writeString(ferry.resolve("fare.py"), "uncommitted\n");
        String agent = agent("""
                { cat fare.py; git log --all --format=%%s; git cat-file --batch-all-objects --batch-check='%%(objecttype)' | grep -c commit; } >> '%s/seen'
                echo '{"decisions": [{"id": 1, "action": "FIX", "rule": "fix.defect", "rationale": "It does."}]}'""".formatted(folder));
        String rows = """
                {"id": "before", "checkout": "%1$s", "commit": "HEAD^", "body": "This divides by zero.", "label": "fix", "defect": true}
                {"id": "after", "checkout": "%1$s", "body": "This divides by zero.", "label": "decline", "defect": false}
                """;

        assertThat(eval(rows.formatted("clones/ferry"), agent, UNCONFINED)
                        .exits(0)
                        .out())
                .containsIgnoringWhitespaces(
                        "2 comments, with the code",
                        "Escalated: 0 of 2",
                        "Model runs: 2 (1.00 for each comment)",
                        "Defects declined: 0 of 1",
                        "False claims fixed: 1 of 1 (100.0%) after, fix.defect: It does.");
        assertThat(folder.resolve("seen"))
                .hasContent("total / seats\nLocal copy\n1\ntotal / max(seats, 1)\nLocal copy\n1");
        assertThat(ferry.resolve("fare.py")).hasContent("uncommitted");

        String unknown = rows.formatted("ferry").replace("HEAD^", "--all");
        assertThat(eval(unknown, RULES, "--checkout=clones").exits(1).err())
                .contains("line 1: ", "ferry has no commit --all.");
        Files.createDirectory(ferry.resolve("docs"));
        assertThat(eval(rows.formatted("clones/ferry/docs"), RULES).exits(1).err())
                .contains("docs is not the top of a git checkout");
    }

    @Test
    void anAnswerAboutOtherFindingsIsRetriedAndBothRunsCount() throws IOException {
        String agent = agent("""
                echo '{"decisions": [{"id": 9, "action": "FIX", "rule": "fix.defect", "rationale": "It does."}]}'""");

        assertThat(eval(COMMENTS, agent, UNCONFINED).exits(1).out())
                .containsIgnoringWhitespaces("Model runs: 2", "names none of the findings");
    }

    @Test
    void aJudgeThatFailsIsNotMistakenForACautiousOne() throws IOException {
        assertThat(eval(COMMENTS, agent("exit 3"), UNCONFINED).exits(1).out())
                .contains("because the judge gave no answer: 3 comments", "exited with code 3");
    }

    @Test
    void aFileFromWindowsOrFromATableGivesTheSameScore() throws IOException {
        String plain = eval(COMMENTS, RULES).exits(0).out();
        String other = COMMENTS.replace("\n", "\r\n\r\n")
                .replace("\"fix\"", "\"FIX \"")
                .replace("true", "\"True\"")
                .replace("\"path\"", "\"pullRequest\": 12, \"path\"")
                .replace(": 2,", ": 2.0,");
        Files.writeString(folder.resolve("other.jsonl"), other, UTF_16);

        assertThat(run("eval", "other.jsonl", RULES).exits(0).out()).isEqualTo(plain);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            {"body": "A", "label": "fix"                            | this is not one JSON object
            {"body": "A", "label": "fix"} {}                        | this is not one JSON object
            {"body": "A", "label": "fix", "label": "decline"}       | this is not one JSON object (Duplicate
            [{"body": "A", "label": "fix"}]                         | this is not a JSON object
            {"body": "A", "label": "accept"}                        | `label` is "accept". It must be one of [fix, decline, escalate].
            {"body": "A"}                                           | `label` is missing
            {"body": " ", "label": "fix"}                           | `body` is " "
            {"body": "A", "label": "fix", "line": 0}                | `line` is 0
            {"body": "A", "label": "fix", "line": "1.5"}            | `line` is "1.5"
            {"body": "A", "label": 1}                               | `label` is 1
            {"body": "A", "label": "1"}                             | `label` is "1"
            {"body": "A", "label": null}                            | `label` is null
            {"body": "A", "label": "fix", "line": 1, "startLine": 2} | `startLine` is 2
            {"body": "A", "label": "fix", "defect": "maybe"}        | `defect` is "maybe"
            {"body": "A", "label": "fix", "path": ["a"]}            | `path` is ["a"]
            {"body": "A", "label": "fix", "pullRequest": 1.5}       | `pullRequest` is 1.5
            {"body": "A", "label": "fix", "commit": "main"}         | `commit` needs a repository
            {"body": "A", "label": "fix", "commit": 1234567}        | `commit` is 1234567
            """)
    void aBadLineIsNamed(String line, String message) throws IOException {
        TestTerminal.Run run = eval(COMMENTS + "\n" + line, RULES).exits(1);

        assertThat(run.err()).contains("comments.jsonl, line 5: " + message);
        assertThat(run.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --people-only                  | 1 | has a `labelledBy` of person
            --repository=harbour/tug       | 1 | has the `repo` harbour/tug
            --checkout=absent              | 1 | is not the top of a git checkout
            --rubric=absent.yml            | 1 | There is no file
            --reviewloop.worker.kin=rules  | 1 | Did you mean reviewloop.worker.kind?
            --model=small                  | 2 | --model is not a setting
            second.jsonl                   | 2 | too many arguments
            """)
    void aBadArgumentIsNamed(String argument, int status, String message) throws IOException {
        assertThat(eval(COMMENTS, RULES, argument).exits(status).err()).contains(message);
    }
}
