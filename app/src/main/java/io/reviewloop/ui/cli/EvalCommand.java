package io.reviewloop.ui.cli;

import io.reviewloop.loop.eval.EvaluationScore;
import io.reviewloop.loop.eval.JudgeEvaluation;
import io.reviewloop.platform.Problem;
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

    private final ReviewLoopCommand.JudgeFactory judgeFactory;
    private final ProcessContext processContext;
    private final TerminalPrinter err;

    EvalCommand(ReviewLoopCommand.JudgeFactory judgeFactory, ProcessContext processContext) {
        this.judgeFactory = judgeFactory;
        this.processContext = processContext;
        this.err = TerminalPrinter.plain(processContext.err());
    }

    @Override
    public Integer call() {
        var arguments = CommandArguments.of(words);
        Optional<String> usageError =
                arguments.validate(1, 1, "Name one file of labelled comments, as in `reviewloop eval comments.jsonl`.");
        if (usageError.isPresent()) {
            err.line(usageError.get());
            return ExitCode.USAGE;
        }
        try (var unused = new InterruptOnShutdown()) {
            return printScore(new JudgeEvaluation(
                            processContext.path(arguments.operands().get(0)),
                            repository,
                            peopleOnly,
                            rubric == null ? null : processContext.path(rubric),
                            checkout == null ? null : processContext.path(checkout))
                    .run(folder -> judgeFactory.open(arguments.settings(), folder), this::printProgress));
        } catch (Problem | CancellationException e) {
            err.block("", String.valueOf(e.getMessage()));
            return ExitCode.SOFTWARE;
        } catch (IOException e) {
            err.line("A file cannot be read or written (%s).".formatted(e));
            return ExitCode.SOFTWARE;
        }
    }

    private void printProgress(int done, int total) {
        if (processContext.interactive()) {
            processContext
                    .err()
                    .print(done < total ? "Judged %d of %d\r".formatted(done, total) : " ".repeat(30) + "\r");
            processContext.err().flush();
        }
    }

    /**
     * Prints the score and returns the exit status. If the judge failed on any comment, that is an error, because the
     * figures then reflect the set-up more than the judge.
     */
    private int printScore(EvaluationScore score) {
        score.warnings().forEach(err::line);
        var out = TerminalPrinter.plain(processContext.out());
        if (json) {
            out.json(ScoreFormatter.json(score));
        } else {
            ScoreFormatter.lines(score).forEach(out::line);
        }
        return score.count(EvaluationScore.Outcome::failed) == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
