package io.reviewloop.loop.eval;

import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.eval.EvaluationScore.Outcome;
import io.reviewloop.loop.eval.LabelledCommentFileReader.Row;
import io.reviewloop.platform.Problem;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.rules.NoModelWorker;
import io.reviewloop.workspace.git.LocalRepositoryCopy;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * Gives labelled comments to a judge as a loop would: in small batches from one pull request, with the same prompts,
 * checks and second opinion. The judge never sees a label.
 *
 * @param rubric a repository configuration file with the rubric rules, or null to use the checkout's own
 * @param checkout a git checkout of the code that the comments are about, or the folder that holds the rows' checkouts
 */
public record JudgeEvaluation(
        Path file,
        @Nullable String repository,
        boolean peopleOnly,
        @Nullable Path rubric,
        @Nullable Path checkout) {

    /** Comments may share a task only if they are about the same pull request and the same code. */
    private record Subject(
            String repo, String pullRequest, @Nullable CodeVersion code) {}

    /** {@code openJudge} gets a folder for the judge's files. {@code progress} gets the judged and total counts. */
    public EvaluationScore run(Function<Path, Judge> openJudge, BiConsumer<Integer, Integer> progress)
            throws IOException {
        List<Row> rows = selected(LabelledCommentFileReader.read(file));
        MultiValueMap<Subject, LabelledComment> groups = bySubject(rows);
        RepositorySettings givenRules = rubric == null ? null : readRubric(rubric);
        Path folder = Files.createTempDirectory("reviewloop-eval");
        try {
            Judge judge = openJudge.apply(folder);
            Worker worker = judge.worker();
            worker.prepare();
            String name = worker.name();
            List<Outcome> outcomes = new ArrayList<>();
            var triaged = new AtomicInteger();
            int runs = 0;
            for (var group : groups.entrySet()) {
                CodeVersion version = group.getKey().code();
                List<LabelledComment> comments = group.getValue();
                Path copy = Files.createTempDirectory(folder, "code");
                LocalRepositoryCopy code = version == null ? LocalRepositoryCopy.empty(copy) : version.copyTo(copy);
                RepositorySettings rules = givenRules == null ? rulesIn(code) : givenRules;
                var taskContext = new Worker.TaskContext(
                        EvaluationInputFactory.pullRequest(comments.get(0), code.commit()),
                        rules,
                        Rubric.of(rules),
                        RepositoryInstructions.loadAt(code.mirror(), code.commit()),
                        List.of(),
                        version != null);
                var evaluation = new PullRequestEvaluation(judge, taskContext, code);
                outcomes.addAll(
                        evaluation.judge(comments, count -> progress.accept(triaged.addAndGet(count), rows.size())));
                runs += evaluation.runs();
                requireSameJudge(name, worker);
                // The next group may be about the same code before its fix, which the judge must not find.
                FileSystemUtils.deleteRecursively(copy);
            }
            return new EvaluationScore(name, worker.warnings(), outcomes, name.equals(NoModelWorker.NAME) ? 0 : runs);
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
    }

    private List<Row> selected(List<Row> all) {
        List<Row> rows = all.stream()
                .filter(row -> repository == null
                        || repository.strip().equalsIgnoreCase(row.comment().repo()))
                .filter(row -> !peopleOnly || row.comment().labelledBy() == LabelledComment.Labeller.PERSON)
                .toList();
        if (rows.isEmpty()) {
            String filters = Stream.of(
                            repository == null ? "" : "the `repo` " + repository,
                            peopleOnly ? "a `labelledBy` of person" : "")
                    .filter(filter -> !filter.isEmpty())
                    .collect(joining(" and "));
            throw Problem.invalid("No comment in %s has %s.".formatted(file, filters));
        }
        List<String> sharingCheckout = rows.stream()
                .filter(row -> checkout != null && row.checkout() == null)
                .map(row -> row.comment().repo())
                .toList();
        if (!sharingCheckout.stream().allMatch(repo -> repo.equalsIgnoreCase(sharingCheckout.get(0)))) {
            throw Problem.invalid(
                    "%s has comments on several repositories, and a checkout holds one. Name it with --repository, or give each row a `checkout`."
                            .formatted(file));
        }
        return rows;
    }

    /** Finds every row's code first, so that a mistake in the last row wastes no model run. */
    private MultiValueMap<Subject, LabelledComment> bySubject(List<Row> rows) {
        var finder = new CodeVersion.Finder(file, checkout);
        MultiValueMap<Subject, LabelledComment> groups = new LinkedMultiValueMap<>();
        for (Row row : rows) {
            LabelledComment comment = row.comment();
            groups.add(new Subject(comment.repo(), comment.pullRequest(), finder.find(row)), comment);
        }
        return groups;
    }

    private static RepositorySettings rulesIn(LocalRepositoryCopy code) {
        return RepositoryFileParser.PATHS.stream()
                .flatMap(
                        path -> code
                                .mirror()
                                .read(code.commit(), path)
                                .map(content -> RepositoryFileParser.parse(path, content))
                                .stream())
                .findFirst()
                .orElse(RepositorySettings.DEFAULTS);
    }

    private static RepositorySettings readRubric(Path rubric) throws IOException {
        if (!Files.isRegularFile(rubric)) {
            throw Problem.invalid(
                    "There is no file %s. Give --rubric a file like .github/reviewloop.yml.".formatted(rubric));
        }
        RepositoryFileParser.checkSize(rubric.toString(), Files.size(rubric));
        return RepositoryFileParser.parse(rubric.toString(), Files.readAllBytes(rubric));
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
