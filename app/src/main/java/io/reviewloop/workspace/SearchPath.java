package io.reviewloop.workspace;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PATH without its relative entries, such as ./bin or an empty one. Our programs start in a worktree, where those would
 * let a pull request supply the program.
 */
record SearchPath(List<String> folders) {
    static SearchPath in(Map<String, String> environment) {
        return new SearchPath(Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault("PATH", ""))
                .filter(entry -> new File(entry).isAbsolute())
                .toList());
    }

    /** The program's absolute path, or the name as it is if that is a path already or is not found. */
    String locate(String name) {
        return folders.stream()
                .filter(folder -> new File(name).getParent() == null)
                .map(folder -> new File(folder, name))
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::getPath)
                .findFirst()
                .orElse(name);
    }

    /** Null if nothing is left, since an empty PATH stands for the working folder. */
    @Nullable
    String value() {
        return folders.isEmpty() ? null : String.join(File.pathSeparator, folders);
    }
}
