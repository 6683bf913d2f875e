package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

final class Go implements Tool {
    private static final Pattern COMMAND = Pattern.compile(
            "go (test|vet|build)( (-(v|race|short|cover|failfast)|-(count|timeout|covermode|coverprofile|shuffle)[= ][\\w.]+|\\./\\.\\.\\.|\\.))*");
    private static final Pattern FORMATTER = Pattern.compile("\\bgo ?fmt\\b");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return files.has("go.mod");
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        return Optional.of(command.startsWith("go test") ? Role.TEST : Role.CHECK)
                .filter(role -> COMMAND.matcher(command).matches());
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        return List.of(new ShellCommand("go test ./...", "go.mod"));
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        return FORMATTER.matcher(workflows).find() ? List.of(new ShellCommand("go fmt ./...", "go.mod")) : List.of();
    }
}
