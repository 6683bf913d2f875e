package io.reviewloop.workspace;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Small files of our own making, which a confined build sees in place of the machine's. */
record StandIns(Path folder, int uid, int gid) {
    /** Who root passes for. Without its powers it would only confuse programs, such as tar, that ask who they are. */
    static final int ORDINARY_ID = 1000;

    static StandIns write(Machine machine) {
        try {
            Path folder = Files.createDirectories(machine.dataFolder().resolve("confinement"));
            int uid = (int) Files.getAttribute(folder, "unix:uid");
            int gid = (int) Files.getAttribute(folder, "unix:gid");
            Path home = machine.buildHome();
            // Java takes the home from here, whatever HOME says.
            Files.writeString(
                    folder.resolve("passwd"),
                    "build:x:%d:%d::%s:/bin/sh\nroot:x:0:0::%s:/bin/sh\n"
                            .formatted(uid == 0 ? ORDINARY_ID : uid, uid == 0 ? ORDINARY_ID : gid, home, home));
            Files.writeString(
                    folder.resolve("group"), "build:x:%d:\nroot:x:0:\n".formatted(uid == 0 ? ORDINARY_ID : gid));
            // pnpm would put its store into the worktree, as that is another mount than the home.
            Files.writeString(folder.resolve("pnpm"), "store-dir=%s/.cache/pnpm-store\n".formatted(home));
            Files.writeString(folder.resolve("blank"), "");
            Files.writeString(folder.resolve("blank.xml"), "<settings/>\n");
            return new StandIns(folder, uid, gid);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** By where they appear. */
    Map<Path, Path> files(Path home) {
        return Map.of(
                Path.of("/etc/passwd"),
                folder.resolve("passwd"),
                Path.of("/etc/group"),
                folder.resolve("group"),
                home.resolve(".config/pnpm/rc"),
                folder.resolve("pnpm"));
    }

    /** Maven refuses a settings file that is empty. */
    Path blankFor(Path hidden) {
        return folder.resolve(hidden.endsWith("settings.xml") ? "blank.xml" : "blank");
    }
}
