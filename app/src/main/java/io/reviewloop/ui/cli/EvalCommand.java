package io.reviewloop.ui.cli;

import io.reviewloop.loop.eval.EvaluationScore;
import io.reviewloop.loop.eval.JudgeEvaluation;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "eval",
        sortOptions = false,
        description = "Runs the configured judge over labelled comments, and scores it. It needs no running service.",
        customSynopsis = "reviewloop eval FILE [OPTION...] [--setting=value...]")
final class EvalCommand extends SettingsCommand {
    @Parameters(
            paramLabel = "FILE",
            description =
                    "One JSON object per line, as export writes them. The same settings as for serve choose the judge.")
    private String file = "";

    @Option(
            names = "--rubric",
            paramLabel = "FILE",
            description = "A reviewloop.yml whose rubric rules the judge also gets. Default: the checkout's.")
    private @Nullable String rubric;

    @Option(
            names = "--checkout",
            paramLabel = "FOLDER",
            description =
                    "A git checkout, whose current commit the judge may read. A row's own `checkout` is relative to this folder.")
    private @Nullable String checkout;

    @Option(names = "--repository", paramLabel = "OWNER/REPO", description = "Only this repository's comments.")
    private @Nullable String repository;

    @Option(names = "--people-only", description = "Only comments that a person labelled.")
    private boolean peopleOnly;

    @Option(names = "--json", description = "Print the result as JSON, with every decision.")
    private boolean json;

    @Override
    int run(List<String> settings) {
        Path rubricFile = rubric == null ? null : process.path(rubric);
        Path code = checkout == null ? null : process.path(checkout);
        var evaluation = new JudgeEvaluation(process.path(file), repository, peopleOnly, rubricFile, code);
        try (var unused = new InterruptOnShutdown()) {
            return printScore(evaluation.run(folder -> backend.openJudge(settings, folder), this::printProgress));
        } catch (IOException e) {
            throw Problem.invalid("A file cannot be read or written (%s).".formatted(IoErrorText.of(e)));
        }
    }

    private void printProgress(int done, int total) {
        if (process.interactive()) {
            process.err().print(done < total ? "Judged %d of %d\r".formatted(done, total) : " ".repeat(30) + "\r");
            process.err().flush();
        }
    }

    /** A failure of the judge is an error, because the figures then reflect the set-up more than the judge. */
    private int printScore(EvaluationScore score) {
        score.warnings().forEach(err::line);

        if (json) {
            out.json(ScoreFormatter.json(score));
        } else {
            ScoreFormatter.lines(score).forEach(out::line);
        }
        return score.count(EvaluationScore.Outcome::failed) == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
