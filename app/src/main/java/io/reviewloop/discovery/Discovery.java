package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.Commands;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Takes a repository's commands from its workflows and, for code that those do not test, from guides and manifests. */
public final class Discovery {
    private static final Pattern BUILD_FILE =
            Pattern.compile("(GNUm|[Mm])akefile|.*\\.(mk|sh)|\\.?[Jj]ustfile|Taskfile\\.ya?ml"
                    + "|action\\.ya?ml|pnpm-workspace\\.yaml|lerna\\.json|\\.pre-commit-config\\.yaml|\\.golangci\\.ya?ml"
                    + "|\\.lintstagedrc.*|lint-staged\\.config\\..*|(uv|poetry)\\.lock");
    private static final Pattern SCRIPT = Pattern.compile("(.*/)?(scripts?|bin|ci|tools|hack)/[\\w-]+");
    private static final Pattern NEVER_READ =
            Pattern.compile("(^|/)(node_modules|vendor|third_party|testdata|fixtures)/");

    private Discovery() {}

    /** Whether a file's content matters, and not just that it is there. */
    public static boolean reads(String path) {
        String name = Folders.name(path);
        return (Repository.MANIFEST.matcher(name).matches()
                        || BUILD_FILE.matcher(name).matches()
                        || SCRIPT.matcher(path).matches()
                        || PythonProjects.REQUIREMENTS.matcher(path).matches()
                        || Workflows.PATH.matcher(path).matches()
                        || Guides.isGuide(path))
                && !NEVER_READ.matcher(path).find();
    }

    /** A workflow's steps may do anything, so they are only taken for a build that is {@code confined}. */
    public static Commands of(BaseFiles files, boolean confined) {
        var repository = new Repository(files);
        var reader = new CommandReader(repository);
        var scopes = new Scopes(repository);
        List<Workflows.Job> written = Workflows.jobsIn(repository);
        List<Job> jobs =
                new ArrayList<>(new WorkflowJobs(repository, reader, scopes).choose(confined ? written : List.of()));
        jobs.addAll(new Fallbacks(repository, reader, scopes).besides(jobs));
        // The latest virtual environment comes first on the PATH, so the jobs that share one must run together.
        jobs.sort(Comparator.comparing(job -> job.pythonFolder().orElse("")));
        return new Commands(
                jobs.stream().flatMap(job -> job.commands(scopes).stream()).toList(),
                new Formatters(repository, reader).find(written));
    }
}
