package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.confinement.LeftoverBuilds;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.network.NetworkFilter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The data folder of a temporary service. It is deleted on close, with whatever still runs in it. After {@code kill -9},
 * the next temporary service does that.
 *
 * @param root holds the data folder, and is locked for as long as the command lives
 * @param abandonedIds the {@link #id ids} of the killed commands whose folders were removed
 */
record TemporaryDataFolder(DataFolder root, Set<String> abandonedIds) implements AutoCloseable {
    private static final String PREFIX = "reviewloop-run-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(?<pid>\\d{1,18})-\\d+");
    private static final String DATA = "data";

    static TemporaryDataFolder createIn(Path parent) throws IOException {
        Path created = Files.createTempDirectory(
                parent, PREFIX + ProcessHandle.current().pid() + "-");
        DataFolder root = DataFolder.open(created);
        // Created after the lock, so that another command never takes a folder that is not locked yet for abandoned.
        DataFolder.open(root.path().resolve(DATA)).close();
        return new TemporaryDataFolder(root, removeAbandoned(parent, Files.getOwner(created)));
    }

    Path path() {
        return root.path().resolve(DATA);
    }

    /** A random name for this command, which says nothing about the machine. */
    String id() {
        return idOf(root.path());
    }

    private static String idOf(Path root) {
        return UUID.nameUUIDFromBytes(String.valueOf(root.getFileName()).getBytes(UTF_8))
                .toString();
    }

    private static Set<String> removeAbandoned(Path parent, UserPrincipal owner) {
        Set<String> ids = new HashSet<>();
        for (Path root : HostMachine.children(parent)) {
            Matcher name = NAME.matcher(String.valueOf(root.getFileName()));
            try {
                if (name.matches() && isAbandoned(root, Long.parseLong(name.group("pid")), owner)) {
                    ids.add(idOf(root));
                    remove(root.toRealPath());
                    removeOtherFiles(Long.parseLong(name.group("pid")), owner);
                }
            } catch (IOException e) {
                // Another command is removing the same folder. If not, the next one tries again.
            }
        }
        return ids;
    }

    /** This process's own folders are not examined, because closing a lock's file would release the lock. */
    private static boolean isAbandoned(Path root, long pid, UserPrincipal owner) throws IOException {
        // In a container, every command may get the same process id.
        boolean mayBeOwn = pid == ProcessHandle.current().pid() && !predatesThisProcess(root);
        return !mayBeOwn
                && isFolderOf(owner, root)
                && Files.isDirectory(root.resolve(DATA), LinkOption.NOFOLLOW_LINKS)
                && !DataFolder.isLocked(root);
    }

    private static boolean predatesThisProcess(Path path) throws IOException {
        return Files.getLastModifiedTime(path).toMillis()
                < ManagementFactory.getRuntimeMXBean().getStartTime();
    }

    private static boolean isFolderOf(UserPrincipal owner, Path path) throws IOException {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                && Files.getOwner(path).equals(owner);
    }

    /** These are in the system's temporary folder. The library of the embedded PostgreSQL deletes its script only on exit. */
    private static void removeOtherFiles(long pid, UserPrincipal owner) throws IOException {
        boolean pidIsFree = ProcessHandle.of(pid).isEmpty();
        for (Path path : HostMachine.children(Path.of(System.getProperty("java.io.tmpdir")))) {
            String name = String.valueOf(path.getFileName());
            boolean isLeftOver = (pidIsFree && name.startsWith(NetworkFilter.folderPrefix(pid)))
                    || (name.matches("detect_linux_distribution_\\d+\\.sh") && predatesThisProcess(path));
            if (isLeftOver && Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(owner)) {
                Worktree.delete(path);
            }
        }
    }

    private static void remove(Path root) throws IOException {
        removeData(root);
        Worktree.delete(root);
    }

    private static void removeData(Path root) throws IOException {
        Path data = root.resolve(DATA);
        // A server that is only killed would leave its shared memory behind.
        EmbeddedDatabase.stopOrphanedServer(data);
        LeftoverBuilds.stop(data);
        Worktree.delete(data);
    }

    @Override
    public void close() throws IOException {
        // After Ctrl-C, an interrupted thread could not wait for the database to stop.
        Thread.interrupted();
        try (root) {
            removeData(root.path());
        }
        Worktree.delete(root.path());
    }
}
