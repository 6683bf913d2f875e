package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

final class Cargo implements Tool {
    private static final Pattern COMMAND = Pattern.compile(
            "cargo (test|build|check|clippy|fmt(?=.* --check))( (-[vq]|--(verbose|quiet|locked|workspace|all|all-targets|all-features|no-default-features|no-fail-fast|release|check|features[= ][\\w,-]+)))*( -- (--check|-D ?warnings))?");
    private static final Pattern FORMATTER = Pattern.compile("\\bcargo fmt\\b");

    @Override
    public boolean isUsedIn(BaseFiles files) {
        return files.has("Cargo.toml");
    }

    @Override
    public Optional<Role> roleOf(String command, BaseFiles files) {
        return Optional.of(command.startsWith("cargo test") ? Role.TEST : Role.CHECK)
                .filter(role -> COMMAND.matcher(command).matches());
    }

    @Override
    public List<ShellCommand> conventional(BaseFiles files) {
        return List.of(new ShellCommand(
                files.text("Cargo.toml").contains("[workspace]") ? "cargo test --workspace" : "cargo test",
                "Cargo.toml"));
    }

    @Override
    public List<ShellCommand> format(BaseFiles files, String workflows) {
        return FORMATTER.matcher(workflows).find()
                ? List.of(new ShellCommand("cargo fmt --all", "Cargo.toml"))
                : List.of();
    }
}
