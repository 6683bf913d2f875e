package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** npm, pnpm and Yarn. */
final class Node implements Tool {
    private static final String MANIFEST = "package.json";
    private static final Pattern INSTALL = Pattern.compile(
            "(npm (ci|install|i)|pnpm (install|i)|yarn( install)?)( --(frozen-lockfile|immutable|ignore-scripts|no-audit|no-fund|prefer-offline|legacy-peer-deps))*");
    private static final Pattern RUN =
            Pattern.compile("(?:npm run|npm(?= test)|pnpm(?: run)?|yarn(?: run)?) ([\\w:-]+)( --if-present)?");
    private static final Pattern TESTS = Pattern.compile("test(:(unit|ci))?");
    private static final Pattern CHECKS =
            Pattern.compile("build|compile|lint|check|type-?check|(format|fmt|prettier):check");
    private static final Pattern REWRITES = Pattern.compile("--write\\b|prettier .*-w\\b|dprint fmt");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return files.has(MANIFEST);
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        if (INSTALL.matcher(command).matches()) {
            return Optional.of(Role.INSTALL).filter(role -> installsHarmlessly(files));
        }
        Matcher run = RUN.matcher(command);
        if (!run.matches() || !isHarmless(run.group(1), scripts(files)) || !installsHarmlessly(files)) {
            return Optional.empty();
        }
        return TESTS.matcher(run.group(1)).matches()
                ? Optional.of(Role.TEST)
                : Optional.of(Role.CHECK)
                        .filter(role -> CHECKS.matcher(run.group(1)).matches());
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        var test = new ShellCommand(manager(files) + " test", MANIFEST);
        return plays(Role.TEST, test, files) ? List.of(test) : List.of();
    }

    @Override
    public List<ShellCommand> completed(List<ShellCommand> commands, BaseFiles files) {
        List<Role> roles = commands.stream()
                .flatMap(command -> roleOf(Scripts.withoutAssignments(command.text()), files).stream())
                .toList();
        return roles.isEmpty() || roles.contains(Role.INSTALL)
                ? commands
                : Stream.concat(Stream.of(install(files)), commands.stream()).toList();
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        Map<String, String> scripts = scripts(files);
        return Stream.of("format", "fmt")
                .filter(name -> isHarmless(name, scripts)
                        && installsHarmlessly(files)
                        && REWRITES.matcher(scripts.getOrDefault(name, "")).find())
                .findFirst()
                .map(name -> List.of(
                        install(files), new ShellCommand("%s run %s".formatted(manager(files), name), MANIFEST)))
                .orElse(List.of());
    }

    private static String manager(BaseFiles files) {
        String declared = manifest(files).path("packageManager").asString("").replaceFirst("@.*", "");
        if (List.of("npm", "pnpm", "yarn").contains(declared)) {
            return declared;
        }
        return files.has("pnpm-lock.yaml") ? "pnpm" : files.has("yarn.lock") ? "yarn" : "npm";
    }

    private static ShellCommand install(BaseFiles files) {
        String manager = manager(files);
        Optional<ShellCommand> locked = switch (manager) {
            case "pnpm" ->
                files.firstOf("pnpm-lock.yaml").map(lock -> new ShellCommand("pnpm install --frozen-lockfile", lock));
            case "yarn" ->
                files.firstOf("yarn.lock")
                        .map(lock -> new ShellCommand(
                                files.has(".yarnrc.yml")
                                        ? "yarn install --immutable"
                                        : "yarn install --frozen-lockfile",
                                lock));
            default ->
                files.firstOf("package-lock.json", "npm-shrinkwrap.json").map(lock -> new ShellCommand("npm ci", lock));
        };
        return locked.orElse(new ShellCommand(manager + " install", MANIFEST));
    }

    /** An install runs these scripts by itself. */
    private static boolean installsHarmlessly(BaseFiles files) {
        Map<String, String> scripts = scripts(files);
        return Stream.of("preinstall", "install", "postinstall", "prepare")
                .filter(scripts::containsKey)
                .allMatch(name -> isHarmless(name, scripts));
    }

    /** The script, its hooks, and every script that those name. */
    private static boolean isHarmless(String name, Map<String, String> scripts) {
        return scripts.containsKey(name)
                && Scripts.reachable(
                                name,
                                script -> Stream.concat(
                                                Stream.of("pre" + script, "post" + script),
                                                named(scripts.getOrDefault(script, ""), scripts))
                                        .filter(scripts::containsKey))
                        .stream()
                        .map(script -> scripts.getOrDefault(script, ""))
                        .allMatch(body -> Scripts.isFit(body) && !body.contains("no test specified"));
    }

    /** Runners such as npm-run-all take "test:*" for all that start so. */
    private static Stream<String> named(String body, Map<String, String> scripts) {
        return Stream.of(body.split("[^\\w:*-]+", -1))
                .map(word -> word.replaceFirst("^npm:", ""))
                .flatMap(word -> word.contains(":*")
                        ? scripts.keySet().stream()
                                .filter(script -> script.startsWith(word.substring(0, word.indexOf('*'))))
                        : Stream.of(word));
    }

    private static Map<String, String> scripts(BaseFiles files) {
        return manifest(files).path("scripts").properties().stream()
                .filter(script -> script.getValue().isString())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, script -> script.getValue().asString()));
    }

    private static JsonNode manifest(BaseFiles files) {
        try {
            return JsonMapper.shared().readTree(files.text(MANIFEST));
        } catch (JacksonException broken) {
            return JsonMapper.shared().missingNode();
        }
    }
}
