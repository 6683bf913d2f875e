package io.reviewloop.discovery;

import io.reviewloop.discovery.Activity.Kind;
import io.reviewloop.discovery.Guides.Shown;
import io.reviewloop.discovery.Job.Task;
import io.reviewloop.model.Language;
import io.reviewloop.model.ShellCommand.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds tests in guides and manifests for the projects that no workflow tests. These may run unconfined. */
record Fallbacks(Repository repository, CommandReader reader, Scopes scopes) {
    /** Words that make a program of unknown purpose too risky to run. */
    private static final Pattern RISKY = Pattern.compile(
            "(?i)deploy|publish|upload|push|login|secret|token(?!i[sz])|password|credential|api[-_]?key|rsync|docker|terraform");

    private static final int MOST_JOBS = 100;

    List<Job> besides(List<Job> fromWorkflows) {
        List<Scope> tested = new ArrayList<>(
                fromWorkflows.stream().flatMap(job -> job.tested().stream()).toList());
        List<Shown> guides = Guides.commandsIn(repository);
        List<Job> jobs = new ArrayList<>();
        for (Project project : repository.projectsBelow("")) {
            if (jobs.size() < MOST_JOBS
                    && isProduct(project)
                    && !includes(tested, project.folder(), Optional.of(project.language()))) {
                jobFor(project, guides).ifPresent(job -> {
                    jobs.add(job);
                    tested.addAll(job.tested());
                });
            }
        }
        Optional<Language> main = repository.mainLanguage("");
        if (tested.stream()
                .noneMatch(scope -> main.isEmpty() || scope.language().equals(main))) {
            Stream.concat(guides.stream().filter(shown -> callsOwnScript(shown.step())), ownScripts(""))
                    .flatMap(shown -> job(shown, List.of()).stream())
                    .filter(job -> job.tested().stream()
                            .anyMatch(scope -> !includes(tested, scope.folder(), scope.language())))
                    .findFirst()
                    .or(() -> main.filter(Language.PYTHON::equals)
                            .flatMap(python -> jobFor(new Project("test files", Ecosystem.PYTHON), guides)))
                    .ifPresent(jobs::add);
        }
        return jobs;
    }

    private boolean isProduct(Project project) {
        return !Folders.isBesideTheProduct(project.folder())
                && (project.ecosystem() == Ecosystem.DOTNET
                        || !Scopes.TESTS.matcher(project.folder()).find())
                && ((project.folder().isEmpty() && project.language() != Language.C) || hasSources(project))
                // Only the top one of these files can be built by itself.
                && !(project.language() == Language.C
                        && !project.folder().isEmpty()
                        && repository
                                .projectAround(Folders.parent(project.folder()), Language.C)
                                .isPresent());
    }

    private boolean hasSources(Project project) {
        return repository.sourcesIn(project.folder()).getOrDefault(project.language(), 0)
                > (project.ecosystem() == Ecosystem.GRADLE ? 1 : 0);
    }

    private Optional<Job> jobFor(Project project, List<Shown> guides) {
        Stream<Shown> shown = guides.stream()
                .filter(each -> each.step().folder().equals(project.folder()))
                // The manifest does better than these, which test one package, or every environment, or in none.
                .filter(each -> !each.step().script().matches("go test( -\\w+)*|tox|nox|(python3? -m )?pytest.*"))
                .filter(each -> project.language() != Language.C || callsOwnScript(each.step()));
        Stream<Shown> usual = Conventions.tests(project, repository).stream()
                .map(test -> new Shown(project.manifest(), new Step(test, project.folder())));
        return Stream.concat(Stream.concat(shown, usual), ownScripts(project.folder()))
                .flatMap(
                        test -> job(test, Conventions.setup(project, test.step().script(), repository)).stream())
                .filter(job -> job.tested().stream()
                        .anyMatch(scope -> scope.language().equals(Optional.of(project.language()))
                                || (scope.language().isEmpty() && !job.source().endsWith(".md"))))
                .findFirst();
    }

    /** The folder's own targets and scripts that are named for testing. */
    private Stream<Shown> ownScripts(String folder) {
        Stream<Shown> targets = Stream.of("make", "just", "task")
                .flatMap(program -> Stream.of("test", "tests", "check")
                        .filter(target -> reader.hasTarget(program, folder, target))
                        .map(target -> new Shown(
                                Recipes.fileOf(program, folder, repository).orElseThrow(),
                                new Step(program + " " + target, folder))));
        Stream<Shown> scripts = Stream.of(
                        "scripts/test.sh", "scripts/test", "script/test", "test.sh", "run_tests.sh", "run-tests.sh")
                .filter(name -> repository.isExecutable(Folders.child(folder, name)))
                .map(name -> new Shown(Folders.child(folder, name), new Step("./" + name, folder)));
        return Stream.concat(targets, scripts);
    }

    private boolean callsOwnScript(Step step) {
        String[] words = step.script().split(" ", -1);
        return words[0].matches("make|just|task")
                ? words.length > 1 && reader.hasTarget(words[0], step.folder(), words[words.length - 1])
                : repository.isExecutable(Folders.resolve(step.folder(), words[0]));
    }

    private Optional<Job> job(Shown test, List<Step> setup) {
        String script = test.step().script();
        if (test.guide().endsWith(".md")
                && script.matches("(make|just|task|\\./\\S+)( .*)?")
                && !callsOwnScript(test.step())) {
            return Optional.empty();
        }
        List<Task> tasks = new ArrayList<>();
        setup.forEach(step ->
                tasks.add(new Task(step, Role.SETUP, reader.activities(step.script(), step.folder()), List.of())));
        List<Activity> activities = reader.activities(script, test.step().folder());
        List<Scope> checked = scopes.of(activities, Kind.TEST);
        tasks.add(new Task(test.step(), Role.TEST, activities, checked));
        return checked.isEmpty() || !tasks.stream().allMatch(task -> isHarmless(task.activities()))
                ? Optional.empty()
                : Optional.of(new Job(test.guide(), tasks, List.of()));
    }

    static boolean isHarmless(List<Activity> activities) {
        return activities.stream()
                .noneMatch(
                        activity -> activity.is(Kind.PUBLISH, Kind.SERVICE, Kind.CHANGES_MACHINE, Kind.GLOBAL_INSTALL)
                                || (activity.is(Kind.UNKNOWN, Kind.NEEDLESS)
                                        && RISKY.matcher(activity.line()).find()));
    }

    private static boolean includes(List<Scope> tested, String folder, Optional<Language> language) {
        return tested.stream().anyMatch(scope -> scope.includes(folder, language));
    }
}
