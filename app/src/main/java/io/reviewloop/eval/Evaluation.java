package io.reviewloop.eval;

import static java.util.stream.Collectors.joining;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.config.Rubric;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.LabelledComment;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.rules.Triage;
import io.reviewloop.worker.Instructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.LocalCopy;
import io.reviewloop.workspace.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * Puts labelled comments to a judge as a loop would: a few of one pull request at a time, with the same prompt, and with
 * the same checks on its answers. The judge never sees a label.
 *
 * @param rubric a repository's file, for its rules; by default the checkout's own
 * @param checkout a git checkout of the code that the comments are about
 */
public record Evaluation(
        Path file,
        @Nullable String repository,
        boolean peopleOnly,
        @Nullable Path rubric,
        @Nullable Path checkout) {
    private static final Logger log = LoggerFactory.getLogger(Evaluation.class);

    /** Makes the judge, which may keep files in the folder. */
    public interface Judges {
        Worker open(Path folder);
    }

    public interface Progress {
        void judged(int done, int all);
    }

    public Score run(Judges judges, Progress progress) throws IOException {
        List<LabelledComment> comments = selected(CommentFile.read(file));
        Path folder = Files.createTempDirectory("reviewloop-eval");
        try {
            LocalCopy code = copy(folder);
            RepositoryRules rules = rules(code);
            Instructions instructions = Instructions.at(code.mirror(), code.commit());
            Worker judge = judges.open(folder);
            judge.prepare();
            String name = judge.name();
            List<Score.Outcome> outcomes = new ArrayList<>();
            try (Worktree worktree = code.mirror().checkOut(code.commit())) {
                for (List<LabelledComment> batch : batches(comments)) {
                    var brief = new Worker.Brief(
                            StandIns.pullRequest(batch.get(0), code.commit()),
                            rules,
                            Rubric.of(rules),
                            instructions,
                            List.of(),
                            checkout != null);
                    outcomes.addAll(judge(judge, brief, batch, worktree));
                    requireStill(name, judge);
                    progress.judged(outcomes.size(), comments.size());
                }
            }
            return new Score(name, judge.warnings(), checkout != null, outcomes);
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
            throw Problem.invalid("No comment in %s has %s."
                    .formatted(
                            file,
                            Stream.of(
                                            repository == null ? "" : "the `repo` " + repository,
                                            peopleOnly ? "a `labelledBy` of person" : "")
                                    .filter(filter -> !filter.isEmpty())
                                    .collect(joining(" and "))));
        }
        if (checkout != null
                && comments.stream()
                                .map(comment -> comment.repo().toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        > 1) {
            throw Problem.invalid(
                    "%s has comments on several repositories, and a checkout holds one. Name it with --repository."
                            .formatted(file));
        }
        return comments;
    }

    private LocalCopy copy(Path folder) {
        if (checkout == null) {
            return LocalCopy.empty(folder);
        }
        try {
            return LocalCopy.of(checkout, folder);
        } catch (GitException e) {
            throw Problem.invalid(
                    "%s is not the top of a git checkout with a commit. %s".formatted(checkout, e.getMessage()));
        }
    }

    private RepositoryRules rules(LocalCopy code) throws IOException {
        if (rubric == null) {
            return RepositoryFile.PATHS.stream()
                    .flatMap(
                            path -> code
                                    .mirror()
                                    .read(code.commit(), path)
                                    .map(content -> RepositoryFile.parse(path, content))
                                    .stream())
                    .findFirst()
                    .orElse(RepositoryRules.DEFAULTS);
        }
        if (!Files.isRegularFile(rubric)) {
            throw Problem.invalid(
                    "There is no file %s. Give --rubric a file like .github/reviewloop.yml.".formatted(rubric));
        }
        RepositoryFile.checkSize(rubric.toString(), Files.size(rubric));
        return RepositoryFile.parse(rubric.toString(), Files.readAllBytes(rubric));
    }

    private static List<List<LabelledComment>> batches(List<LabelledComment> comments) {
        return comments.stream()
                .collect(Collectors.groupingBy(
                        comment -> List.of(comment.repo(), comment.pullRequest()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .flatMap(group -> Lists.batches(group, Worker.FINDINGS_PER_TASK).stream())
                .toList();
    }

    private static List<Score.Outcome> judge(
            Worker judge, Worker.Brief brief, List<LabelledComment> batch, Worktree worktree) {
        List<Worker.Assignment> assignments = IntStream.range(0, batch.size())
                .mapToObj(i -> StandIns.assignment(i + 1, batch.get(i), brief))
                .toList();
        try {
            List<Judgement> judgements = triage(judge, brief, assignments, worktree);
            return IntStream.range(0, batch.size())
                    .mapToObj(i -> new Score.Outcome(
                            batch.get(i),
                            Triage.accept(assignments.get(i).finding(), judgements, brief.rubric()),
                            false))
                    .toList();
        } catch (Worker.Failure e) {
            log.warn(
                    "The judge failed. {} {}",
                    e.reason(),
                    Prose.tail(e.details().output(), 2000));
            return batch.stream()
                    .map(comment ->
                            new Score.Outcome(comment, Decision.unsure("The judge failed. " + e.getMessage()), true))
                    .toList();
        }
    }

    /** As in a loop, a run that was paid for gets one retry. Nobody waits for a judge that is unavailable. */
    private static List<Judgement> triage(
            Worker judge, Worker.Brief brief, List<Worker.Assignment> assignments, Worktree worktree)
            throws Worker.Failure {
        try {
            return judge.triage(brief, assignments, worktree);
        } catch (Worker.Failure e) {
            if (e.details().kind() != WorkerFailure.Kind.UNUSABLE) {
                throw e;
            }
            return judge.triage(brief.forRetry(e.reason()), assignments, worktree);
        }
    }

    /** A score that mixed two judges would describe neither. */
    private static void requireStill(String name, Worker judge) {
        if (!judge.name().equals(name)) {
            throw Problem.invalid("The judge changed from %s to %s on the way, so there is no score. %s"
                    .formatted(name, judge.name(), String.join(" ", judge.warnings()))
                    .strip());
        }
    }
}
