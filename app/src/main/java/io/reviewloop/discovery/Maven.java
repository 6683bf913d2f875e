package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

final class Maven implements Tool {
    private static final String OPTION =
            "-[BVUeqX]|-ntp|-fae|-T ?\\d[\\d.]*C?|--(batch-mode|no-transfer-progress|show-version|errors|quiet|update-snapshots|fail-at-end)|(-f|--file) pom\\.xml|-D(?!test=|it\\.test=)[\\w.-]+(=[\\w.,-]+)?|-P ?[\\w,-]+";
    private static final String GOAL =
            "clean|compile|test-compile|test|package|verify|install|(spotless|checkstyle|pmd|spotbugs):check";
    private static final Pattern COMMAND = Pattern.compile("(mvn|\\./mvnw)( (%s|%s))+".formatted(OPTION, GOAL));
    private static final Pattern TESTS = Pattern.compile(" (test|package|verify|install)( |$)");
    private static final Pattern SKIPS_TESTS =
            Pattern.compile("-D(skipTests|maven\\.test\\.skip|maven\\.test\\.failure\\.ignore)(?!=false)");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return files.has("pom.xml");
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        if (!COMMAND.matcher(command).matches() || (command.startsWith("./") && !files.has("mvnw"))) {
            return Optional.empty();
        }
        return Optional.of(
                TESTS.matcher(command).find() && !SKIPS_TESTS.matcher(command).find() ? Role.TEST : Role.CHECK);
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        return List.of(running("verify", files));
    }

    @Override
    public List<ShellCommand> completed(List<ShellCommand> commands, BaseFiles files) {
        return Scripts.runnable("mvnw", commands, files);
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        // A plugin that is only mentioned in a comment, a profile or pluginManagement may not be in use.
        String pom = files.text("pom.xml").replaceAll("(?s)<!--.*?-->|<(profiles|pluginManagement)>.*?</\\1>", "");
        return pom.contains("<artifactId>spotless-maven-plugin</artifactId>")
                ? List.of(running("spotless:apply", files))
                : List.of();
    }

    private static ShellCommand running(String goal, BaseFiles files) {
        return new ShellCommand("%s -B %s".formatted(files.has("mvnw") ? "./mvnw" : "mvn", goal), "pom.xml");
    }
}
