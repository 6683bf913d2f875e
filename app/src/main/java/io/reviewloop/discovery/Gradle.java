package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

final class Gradle implements Tool {
    private static final String OPTION =
            "-[isq]|--(no-daemon|stacktrace|info|quiet|continue|parallel|build-cache|console[= ]plain|warning-mode[= ]\\w+)";
    private static final String TASK = "clean|assemble|classes|build|check|test|lint|spotlessCheck|ktlintCheck|detekt";
    private static final Pattern COMMAND = Pattern.compile("(gradle|\\./gradlew)( (%s|%s))+".formatted(OPTION, TASK));
    private static final Pattern TESTS = Pattern.compile(" (build|check|test)( |$)");
    private static final Pattern SPOTLESS = Pattern.compile("(?m)^spotless\\s*\\{");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return buildFile(files).isPresent();
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        if (!COMMAND.matcher(command).matches() || (command.startsWith("./") && !files.has("gradlew"))) {
            return Optional.empty();
        }
        return Optional.of(TESTS.matcher(command).find() ? Role.TEST : Role.CHECK);
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        return List.of(running("check", files));
    }

    @Override
    public List<ShellCommand> completed(List<ShellCommand> commands, BaseFiles files) {
        return Scripts.runnable("gradlew", commands, files);
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        return SPOTLESS.matcher(files.text(buildFile(files).orElseThrow())).find()
                ? List.of(running("spotlessApply", files))
                : List.of();
    }

    private static ShellCommand running(String task, BaseFiles files) {
        return new ShellCommand(
                (files.has("gradlew") ? "./gradlew " : "gradle ") + task,
                buildFile(files).orElseThrow());
    }

    private static Optional<String> buildFile(BaseFiles files) {
        return files.firstOf("build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle");
    }
}
