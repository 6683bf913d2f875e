package io.reviewloop.cli;

import io.reviewloop.eval.Evaluation;
import io.reviewloop.eval.Score;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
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
final class EvalCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description = "One JSON object a line, as export writes them. Settings choose the judge, as for serve.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--rubric",
            paramLabel = "FILE",
            description = "A reviewloop.yml whose rules the judge gets too. Default: the checkout's.")
    private @Nullable String rubric;

    @Option(
            names = "--checkout",
            paramLabel = "FOLDER",
            description = "A git checkout, whose current commit the judge may read.")
    private @Nullable String checkout;

    @Option(names = "--repository", paramLabel = "OWNER/REPO", description = "Only this repository's comments.")
    private @Nullable String repository;

    @Option(names = "--people-only", description = "Only comments that a person labelled.")
    private boolean peopleOnly;

    @Option(names = "--json", description = "Print the result as JSON, with every decision.")
    private boolean json;

    private final ReviewLoopCommand.Judges judges;
    private final Shell shell;
    private final Screen err;

    EvalCommand(ReviewLoopCommand.Judges judges, Shell shell) {
        this.judges = judges;
        this.shell = shell;
        this.err = Screen.plain(shell.err());
    }

    @Override
    public Integer call() {
        var arguments = Arguments.of(words);
        Optional<String> fault =
                arguments.fault(1, 1, "Name one file of labelled comments, as in `reviewloop eval comments.jsonl`.");
        if (fault.isPresent()) {
            err.line(fault.get());
            return ExitCode.USAGE;
        }
        try (var unused = new Interruption()) {
            return show(new Evaluation(
                            shell.path(arguments.operands().get(0)),
                            repository,
                            peopleOnly,
                            rubric == null ? null : shell.path(rubric),
                            checkout == null ? null : shell.path(checkout))
                    .run(folder -> judges.open(arguments.settings(), folder), this::progress));
        } catch (Problem | CancellationException e) {
            err.block("", String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        } catch (IOException e) {
            err.line("A file cannot be read or written (%s).".formatted(e));
            return ExitCode.SOFTWARE;
        }
    }

    private void progress(int done, int all) {
        if (shell.interactive()) {
            shell.err().print(done < all ? "Judged %d of %d\r".formatted(done, all) : " ".repeat(30) + "\r");
            shell.err().flush();
        }
    }

    /** Where the judge failed, the figures describe the set-up more than the judge. */
    private int show(Score score) {
        score.warnings().forEach(err::line);
        var out = Screen.plain(shell.out());
        if (json) {
            out.json(ScoreText.json(score));
        } else {
            ScoreText.lines(score).forEach(out::line);
        }
        return score.count(Score.Outcome::failed) == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
