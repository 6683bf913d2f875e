package io.reviewloop.platform.process;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PATH without relative entries, such as ./bin, which would let a pull request's worktree supply a program. */
public record SearchPath(List<String> folders) {
    public static SearchPath in(Map<String, String> environment) {
        return new SearchPath(Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault("PATH", ""))
                .filter(entry -> new File(entry).isAbsolute())
                .toList());
    }

    /** The program's absolute path. Returns the name unchanged if it is already a path or is not found. */
    public String locate(String name) {
        return folders.stream()
                .filter(folder -> new File(name).getParent() == null)
                .map(folder -> new File(folder, name))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getPath)
                .findFirst()
                .orElse(name);
    }

    /** Null if no entries are left, because an empty PATH means the working folder. */
    @Nullable
    public String value() {
        return folders.isEmpty() ? null : String.join(File.pathSeparator, folders);
    }
}
