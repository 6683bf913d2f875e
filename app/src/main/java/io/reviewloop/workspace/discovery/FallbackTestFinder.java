package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.EcosystemConventions.setupSteps;
import static io.reviewloop.workspace.discovery.RepositoryPaths.child;
import static io.reviewloop.workspace.discovery.RepositoryPaths.parent;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.ShellCommand.Role;
import io.reviewloop.workspace.discovery.CommandActivity.Kind;
import io.reviewloop.workspace.discovery.ContributorGuideReader.DocumentedCommand;
import io.reviewloop.workspace.discovery.DiscoveredJob.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds test commands in guides and manifests for the projects that no workflow tests. They may run unconfined. */
record FallbackTestFinder(RepositoryIndex repository, CommandAnalyzer analyzer, CheckedScopeResolver scopes) {
    /** Words that make a program of unknown purpose too risky to run. */
    private static final Pattern RISKY = Pattern.compile(
            "(?i)deploy|publish|upload|push|login|secret|token(?!i[sz])|password|credential|api[-_]?key|rsync|docker|terraform");

    private static final int MAX_JOBS = 100;

    List<DiscoveredJob> findAdditionalJobs(List<DiscoveredJob> fromWorkflows) {
        List<CheckedScope> tested = new ArrayList<>();
        fromWorkflows.forEach(job -> tested.addAll(job.testedScopes()));
        List<DocumentedCommand> guides = ContributorGuideReader.commandsIn(repository);
        List<DiscoveredJob> jobs = new ArrayList<>();
        for (DiscoveredProject project : repository.projectsBelow("")) {
            if (jobs.size() < MAX_JOBS
                    && isProduct(project)
                    && !includes(tested, project.folder(), Optional.of(project.language()))) {
                jobFor(project, guides).ifPresent(job -> {
                    jobs.add(job);
                    tested.addAll(job.testedScopes());
                });
            }
        }
        Optional<Language> main = repository.mainLanguage("");
        if (tested.stream()
                .noneMatch(scope -> main.isEmpty() || scope.language().equals(main))) {
            Stream.concat(guides.stream().filter(documented -> callsOwnScript(documented.step())), ownScripts(""))
                    .flatMap(documented -> job(documented, List.of()).stream())
                    .filter(job -> job.testedScopes().stream()
                            .anyMatch(scope -> !includes(tested, scope.folder(), scope.language())))
                    .findFirst()
                    .or(() -> main.filter(Language.PYTHON::equals)
                            .flatMap(python -> jobFor(new DiscoveredProject("test files", Ecosystem.PYTHON), guides)))
                    .ifPresent(jobs::add);
        }
        return jobs;
    }

    private boolean isProduct(DiscoveredProject project) {
        String folder = project.folder();
        boolean isC = project.language() == Language.C;
        // Of nested C build files, only the topmost can be built by itself.
        boolean nestedC = isC
                && !folder.isEmpty()
                && repository.enclosingProject(parent(folder), Language.C).isPresent();
        return !nestedC
                && !RepositoryPaths.isAuxiliaryFolder(folder)
                && (project.ecosystem() == Ecosystem.DOTNET || !RepositoryPaths.isTestFolder(folder))
                && ((folder.isEmpty() && !isC) || hasSources(project));
    }

    private boolean hasSources(DiscoveredProject project) {
        return repository.countSourcesIn(project.folder()).getOrDefault(project.language(), 0)
                > (project.ecosystem() == Ecosystem.GRADLE ? 1 : 0);
    }

    private Optional<DiscoveredJob> jobFor(DiscoveredProject project, List<DocumentedCommand> guides) {
        Stream<DocumentedCommand> documented = guides.stream()
                .filter(each -> each.step().folder().equals(project.folder()))
                // The manifest's command is better: these test one package, or use every Python environment, or none.
                .filter(each -> !each.step().script().matches("go test( -\\w+)*|tox|nox|(python3? -m )?pytest.*"))
                .filter(each -> project.language() != Language.C || callsOwnScript(each.step()));
        Stream<DocumentedCommand> conventional = EcosystemConventions.testCommands(project, repository).stream()
                .map(test -> new DocumentedCommand(project.manifest(), new ScriptStep(test, project.folder())));
        return Stream.concat(Stream.concat(documented, conventional), ownScripts(project.folder()))
                .flatMap(test -> job(test, setupSteps(project, test.step().script(), repository)).stream())
                .filter(job -> job.testedScopes().stream()
                        .anyMatch(scope -> scope.language().equals(Optional.of(project.language()))
                                || (scope.language().isEmpty() && !job.source().endsWith(".md"))))
                .findFirst();
    }

    /** The folder's own targets and scripts whose names suggest testing. */
    private Stream<DocumentedCommand> ownScripts(String folder) {
        Stream<DocumentedCommand> targets = Stream.of("make", "just", "task")
                .flatMap(program -> Stream.of("test", "tests", "check")
                        .filter(target -> analyzer.hasTarget(program, folder, target))
                        .map(target -> new DocumentedCommand(
                                RecipeParser.fileOf(program, folder, repository).orElseThrow(),
                                new ScriptStep(program + " " + target, folder))));
        Stream<DocumentedCommand> scripts = Stream.of(
                        "scripts/test.sh", "scripts/test", "script/test", "test.sh", "run_tests.sh", "run-tests.sh")
                .filter(name -> repository.isExecutable(child(folder, name)))
                .map(name -> new DocumentedCommand(child(folder, name), new ScriptStep("./" + name, folder)));
        return Stream.concat(targets, scripts);
    }

    private boolean callsOwnScript(ScriptStep step) {
        String[] words = step.script().split(" ", -1);
        return words[0].matches("make|just|task")
                ? words.length > 1 && analyzer.hasTarget(words[0], step.folder(), words[words.length - 1])
                : repository.isExecutable(RepositoryPaths.resolve(step.folder(), words[0]));
    }

    private Optional<DiscoveredJob> job(DocumentedCommand test, List<ScriptStep> setup) {
        String script = test.step().script();
        if (test.guide().endsWith(".md")
                && script.matches("(make|just|task|\\./\\S+)( .*)?")
                && !callsOwnScript(test.step())) {
            return Optional.empty();
        }
        List<Task> tasks = new ArrayList<>();
        setup.forEach(step -> tasks.add(analyzer.setupTask(step)));
        List<CommandActivity> activities =
                analyzer.activities(script, test.step().folder());
        List<CheckedScope> checked = scopes.resolve(activities, Kind.TEST);
        tasks.add(new Task(test.step(), Role.TEST, activities, checked));
        return checked.isEmpty() || !tasks.stream().allMatch(task -> isHarmless(task.activities()))
                ? Optional.empty()
                : Optional.of(new DiscoveredJob(test.guide(), tasks, List.of()));
    }

    static boolean isHarmless(List<CommandActivity> activities) {
        return !CommandActivity.anyOfKind(
                        activities, Kind.PUBLISH, Kind.SERVICE, Kind.CHANGES_MACHINE, Kind.GLOBAL_INSTALL)
                && activities.stream()
                        .filter(activity -> activity.is(Kind.UNKNOWN, Kind.IRRELEVANT))
                        .map(CommandActivity::commandLine)
                        .noneMatch(RISKY.asPredicate());
    }

    private static boolean includes(List<CheckedScope> tested, String folder, Optional<Language> language) {
        return tested.stream().anyMatch(scope -> scope.includes(folder, language));
    }
}
