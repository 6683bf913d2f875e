package io.reviewloop.workspace.confinement;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Small generated files, such as /etc/passwd, that a confined build sees in place of the machine's own. */
record SubstituteFiles(Path folder, int uid, int gid) {
    /** Root is mapped to this id, because a root without privileges would confuse programs such as tar. */
    static final int UNPRIVILEGED_ID = 1000;

    static SubstituteFiles write(HostMachine machine) {
        try {
            Path folder = Files.createDirectories(machine.dataFolder().resolve("confinement"));
            int uid = (int) Files.getAttribute(folder, "unix:uid");
            int gid = (int) Files.getAttribute(folder, "unix:gid");
            Path home = machine.buildHome();
            // Java reads the home folder from this file, and ignores HOME.
            int user = uid == 0 ? UNPRIVILEGED_ID : uid;
            int group = uid == 0 ? UNPRIVILEGED_ID : gid;
            String users = "build:x:%d:%d::%s:/bin/sh\nroot:x:0:0::%s:/bin/sh\n".formatted(user, group, home, home);
            Files.writeString(folder.resolve("passwd"), users);
            Files.writeString(folder.resolve("group"), "build:x:%d:\nroot:x:0:\n".formatted(group));
            // Otherwise pnpm would put its store in the worktree, because the worktree and the home are on different
            // mounts.
            Files.writeString(folder.resolve("pnpm"), "store-dir=%s/.cache/pnpm-store\n".formatted(home));
            Files.writeString(folder.resolve("blank"), "");
            Files.writeString(folder.resolve("blank.xml"), "<settings/>\n");
            return new SubstituteFiles(folder, uid, gid);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Maps each path inside the confinement to its substitute file. */
    Map<Path, Path> files(Path home) {
        return Map.of(
                Path.of("/etc/passwd"), folder.resolve("passwd"),
                Path.of("/etc/group"), folder.resolve("group"),
                home.resolve(".config/pnpm/rc"), folder.resolve("pnpm"));
    }

    /** The empty file that covers a hidden file. Maven rejects an empty settings file, so it gets a minimal one. */
    Path blankFor(Path hidden) {
        return folder.resolve(hidden.endsWith("settings.xml") ? "blank.xml" : "blank");
    }
}
