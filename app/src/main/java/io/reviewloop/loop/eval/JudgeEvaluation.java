package io.reviewloop.loop.eval;

import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.eval.EvaluationScore.Outcome;
import io.reviewloop.loop.rules.WorkerAnswerValidator;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Decision;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * Gives labelled comments to a judge as a loop would: in small batches from one pull request, with the same prompt and
 * the same checks on the answers. The judge never sees a label.
 *
 * @param rubric a repository configuration file with the rubric rules, or null to use the checkout's own
 * @param checkout a git checkout of the code that the comments are about
 */
public record JudgeEvaluation(
        Path file,
        @Nullable String repository,
        boolean peopleOnly,
        @Nullable Path rubric,
        @Nullable Path checkout) {
    private static final Logger log = LoggerFactory.getLogger(JudgeEvaluation.class);

    /** {@code openJudge} gets a folder for the judge's files. {@code progress} gets the judged and total counts. */
    public EvaluationScore run(Function<Path, Worker> openJudge, BiConsumer<Integer, Integer> progress)
            throws IOException {
        List<LabelledComment> comments = selected(LabelledCommentFileReader.read(file));
        Path folder = Files.createTempDirectory("reviewloop-eval");
        try {
            LocalRepositoryCopy code = copyCheckout(folder);
            RepositorySettings rules = rules(code);
            RepositoryInstructions instructions = RepositoryInstructions.loadAt(code.mirror(), code.commit());
            Worker judge = openJudge.apply(folder);
            judge.prepare();
            String name = judge.name();
            List<Outcome> outcomes = new ArrayList<>();
            try (Worktree worktree = code.mirror().checkOut(code.commit())) {
                for (List<LabelledComment> batch : batches(comments)) {
                    var taskContext = new Worker.TaskContext(
                            EvaluationInputFactory.pullRequest(batch.get(0), code.commit()),
                            rules,
                            Rubric.of(rules),
                            instructions,
                            List.of(),
                            checkout != null);
                    outcomes.addAll(judge(judge, taskContext, batch, worktree));
                    requireSameJudge(name, judge);
                    progress.accept(outcomes.size(), comments.size());
                }
            }
            return new EvaluationScore(name, judge.warnings(), checkout != null, outcomes);
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
    }

    private List<LabelledComment> selected(List<LabelledComment> all) {
        List<LabelledComment> comments = all.stream()
                .filter(comment -> repository == null || repository.strip().equalsIgnoreCase(comment.repo()))
                .filter(comment -> !peopleOnly || comment.labelledBy() == LabelledComment.Labeller.PERSON)
                .toList();
        if (comments.isEmpty()) {
            String filters = Stream.of(
                            repository == null ? "" : "the `repo` " + repository,
                            peopleOnly ? "a `labelledBy` of person" : "")
                    .filter(filter -> !filter.isEmpty())
                    .collect(joining(" and "));
            throw Problem.invalid("No comment in %s has %s.".formatted(file, filters));
        }
        String first = comments.get(0).repo();
        if (checkout != null && !comments.stream().map(LabelledComment::repo).allMatch(first::equalsIgnoreCase)) {
            throw Problem.invalid(
                    "%s has comments on several repositories, and a checkout holds one. Name it with --repository."
                            .formatted(file));
        }
        return comments;
    }

    private LocalRepositoryCopy copyCheckout(Path folder) {
        if (checkout == null) {
            return LocalRepositoryCopy.empty(folder);
        }
        try {
            return LocalRepositoryCopy.of(checkout, folder);
        } catch (GitException e) {
            throw Problem.invalid(
                    "%s is not the top of a git checkout with a commit. %s".formatted(checkout, e.getMessage()));
        }
    }

    private RepositorySettings rules(LocalRepositoryCopy code) throws IOException {
        if (rubric == null) {
            return RepositoryFileParser.PATHS.stream()
                    .flatMap(path -> code
                            .mirror()
                            .read(code.commit(), path)
                            .map(content -> RepositoryFileParser.parse(path, content))
                            .stream())
                    .findFirst()
                    .orElse(RepositorySettings.DEFAULTS);
        }
        if (!Files.isRegularFile(rubric)) {
            throw Problem.invalid(
                    "There is no file %s. Give --rubric a file like .github/reviewloop.yml.".formatted(rubric));
        }
        RepositoryFileParser.checkSize(rubric.toString(), Files.size(rubric));
        return RepositoryFileParser.parse(rubric.toString(), Files.readAllBytes(rubric));
    }

    private static List<List<LabelledComment>> batches(List<LabelledComment> comments) {
        MultiValueMap<List<String>, LabelledComment> byPullRequest = new LinkedMultiValueMap<>();
        comments.forEach(comment -> byPullRequest.add(List.of(comment.repo(), comment.pullRequest()), comment));
        return byPullRequest.values().stream()
                .flatMap(group -> Lists.batches(group, Worker.FINDINGS_PER_TASK).stream())
                .toList();
    }

    private static List<Outcome> judge(
            Worker judge, Worker.TaskContext taskContext, List<LabelledComment> batch, Worktree worktree) {
        List<Worker.Assignment> assignments = IntStream.range(0, batch.size())
                .mapToObj(i -> EvaluationInputFactory.assignment(i + 1, batch.get(i), taskContext))
                .toList();
        try {
            List<JudgeAnswer> answers = triage(judge, taskContext, assignments, worktree);
            List<Decision> decisions = assignments.stream()
                    .map(each -> WorkerAnswerValidator.toDecision(each.finding(), answers, taskContext.rubric()))
                    .toList();
            return IntStream.range(0, batch.size())
                    .mapToObj(i -> new Outcome(batch.get(i), decisions.get(i), false))
                    .toList();
        } catch (Worker.TaskFailedException e) {
            String output = TextFormat.truncateStart(e.details().output(), 2000);
            log.warn("The judge failed. {} {}", e.reason(), output);
            Decision unsure = Decision.unsure("The judge failed. " + e.getMessage());
            return batch.stream()
                    .map(comment -> new Outcome(comment, unsure, true))
                    .toList();
        }
    }

    /** An unusable answer is retried once, as in a loop, but this does not wait for an unavailable judge. */
    private static List<JudgeAnswer> triage(
            Worker judge, Worker.TaskContext taskContext, List<Worker.Assignment> assignments, Worktree worktree)
            throws Worker.TaskFailedException {
        try {
            return judge.triage(taskContext, assignments, worktree).orElseThrow();
        } catch (Worker.TaskFailedException e) {
            if (e.details().kind() != WorkerFailure.Kind.UNUSABLE) {
                throw e;
            }
            return judge.triage(taskContext.forRetry(e.reason()), assignments, worktree)
                    .orElseThrow();
        }
    }

    /** A score that mixed two judges would describe neither. */
    private static void requireSameJudge(String name, Worker judge) {
        if (!judge.name().equals(name)) {
            throw Problem.invalid("The judge changed from %s to %s on the way, so there is no score. %s"
                    .formatted(name, judge.name(), String.join(" ", judge.warnings()))
                    .strip());
        }
    }
}
