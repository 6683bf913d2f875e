package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class Python implements Tool {
    private static final String PROJECT = "pyproject.toml";
    private static final String RUNNER = "((uv run( --(locked|frozen|all-extras))*|poetry run) )?(python3? -m )?";
    private static final Pattern PIP = Pattern.compile(
            "(python3? -m )?pip3? install( (-U|--upgrade|-q|-e|-r [\\w./-]+|['\"]?(\\.|\\w[\\w.-]*)(\\[[\\w,-]+])?(==[\\w.]+)?['\"]?))+");
    private static final Pattern SYNC = Pattern.compile(
            "uv sync( --(locked|frozen|all-extras|all-groups|dev|(extra|group) [\\w-]+))*|poetry install( (-n|--no-interaction|--no-root|--all-extras|--with [\\w,-]+))*");
    private static final Pattern TESTS = Pattern.compile(
            RUNNER
                    + "(pytest( (-[qvxs]+|-ra|--cov[\\w-]*(=[\\w.:/-]+)?|--doctest-modules|tests?/?))*|unittest( (discover|-v|-s tests?/?))*|tox( -e py)?)");
    private static final Pattern CHECKS =
            Pattern.compile(RUNNER + "(ruff check|ruff format --check|black --check|flake8|mypy)( [\\w./]+)*");
    private static final Pattern EXTRA =
            Pattern.compile("(?ms)^\\[project\\.optional-dependencies](?:(?!^\\[).)*?^(tests?|testing|dev) *=");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return files.firstOf(PROJECT, "setup.py", "setup.cfg", "requirements.txt", "tox.ini", "pytest.ini")
                .isPresent();
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        if (PIP.matcher(command).matches() || SYNC.matcher(command).matches()) {
            return Optional.of(Role.INSTALL);
        }
        if (TESTS.matcher(command).matches()) {
            return Optional.of(Role.TEST).filter(role -> !command.contains("tox") || toxIsHarmless(files));
        }
        return Optional.of(Role.CHECK).filter(role -> CHECKS.matcher(command).matches());
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        Optional<String> pytest = Stream.of(
                        PROJECT, "setup.cfg", "requirements-dev.txt", "requirements-test.txt", "requirements.txt")
                .filter(path -> files.text(path).contains("pytest"))
                .findFirst()
                .or(() -> files.firstOf("pytest.ini", "conftest.py"));
        if (pytest.isPresent()) {
            return List.of(new ShellCommand(runner(files) + "pytest", pytest.get()));
        }
        return files.text("tox.ini").contains("[testenv]") && toxIsHarmless(files)
                ? List.of(new ShellCommand("tox -e py", "tox.ini"))
                : List.of();
    }

    /** A workflow's machine is thrown away, and ours is not: pip installs into a virtual environment in the worktree. */
    @Override
    public List<ShellCommand> completed(List<ShellCommand> commands, BaseFiles files) {
        List<ShellCommand> own = commands.stream()
                .filter(command -> roleOf(Scripts.withoutAssignments(command.text()), files)
                        .isPresent())
                .toList();
        if (own.isEmpty()) {
            return commands;
        }
        List<ShellCommand> installs = own.stream().anyMatch(command -> plays(Role.INSTALL, command, files))
                ? List.of()
                : installs(own.get(own.size() - 1), files);
        List<ShellCommand> all =
                Stream.concat(installs.stream(), commands.stream()).toList();
        return all.stream()
                .filter(command ->
                        PIP.matcher(Scripts.withoutAssignments(command.text())).matches())
                .findFirst()
                .map(pip -> Stream.concat(
                                Stream.of(new ShellCommand("python3 -m venv .venv", pip.source())),
                                all.stream()
                                        .map(command -> new ShellCommand(
                                                ". .venv/bin/activate && " + command.text(), command.source())))
                        .toList())
                .orElse(all);
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        // Only uv brings the formatter along at the version that the repository has locked.
        return files.has("uv.lock") && workflows.contains("uv run ruff format")
                ? List.of(new ShellCommand("uv run ruff format", PROJECT))
                : List.of();
    }

    private static List<ShellCommand> installs(ShellCommand test, BaseFiles files) {
        if (test.text().startsWith("uv ")) {
            return List.of();
        }
        if (test.text().startsWith("poetry ")) {
            return List.of(new ShellCommand("poetry install", PROJECT));
        }
        if (test.text().contains("tox")) {
            return List.of(new ShellCommand("pip install tox", test.source()));
        }
        List<ShellCommand> installs = new ArrayList<>();
        Stream.of("requirements.txt", "requirements-dev.txt", "requirements-test.txt")
                .filter(files::has)
                .forEach(path -> installs.add(new ShellCommand("pip install -r " + path, path)));
        if (files.text(PROJECT).contains("[build-system]") || files.has("setup.py")) {
            Matcher extra = EXTRA.matcher(files.text(PROJECT));
            installs.add(new ShellCommand(
                    extra.find() ? "pip install -e '.[%s]'".formatted(extra.group(1)) : "pip install -e .",
                    files.firstOf(PROJECT).orElse("setup.py")));
        }
        if (test.text().contains("pytest")) {
            installs.add(new ShellCommand("pip install pytest", test.source()));
        }
        return installs;
    }

    private static String runner(BaseFiles files) {
        return files.has("uv.lock") ? "uv run " : files.has("poetry.lock") ? "poetry run " : "python -m ";
    }

    private static boolean toxIsHarmless(BaseFiles files) {
        // Environments with other names, such as [testenv:release], run only if envlist names them.
        return files.has("tox.ini")
                && Stream.of(files.text("tox.ini").split("(?m)^(?=\\[)", -1))
                        .filter(section -> !section.startsWith("[testenv:"))
                        .allMatch(Scripts::isFit);
    }
}
