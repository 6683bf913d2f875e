package io.reviewloop.workspace.git;

import io.reviewloop.platform.ids.CommitId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;

/** A ref's own file in a mirror, which is cheaper to use than a git process. The caller must hold the mirror lock. */
record LooseRef(Git git, String name) {
    private static final Pattern OBJECT_ID = Pattern.compile("[0-9a-f]{40}");

    CommitId read() {
        String content;
        try {
            content = Files.readString(file()).strip();
        } catch (IOException packed) {
            content = "";
        }
        return new CommitId(OBJECT_ID.matcher(content).matches() ? content : git.run("rev-parse --verify", name));
    }

    /** Returns whether the ref was written. Like git, it writes a lock file and renames it. */
    boolean write(CommitId commit) {
        Path lock = git.folder().resolve(name + ".lock");
        try {
            Files.createDirectories(lock.getParent());
            Files.writeString(lock, commit + "\n");
            Files.move(lock, file(), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            Worktree.delete(lock);
            return false;
        }
    }

    private Path file() {
        return git.folder().resolve(name);
    }
}
