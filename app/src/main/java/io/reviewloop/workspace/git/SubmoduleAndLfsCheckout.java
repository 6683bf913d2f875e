package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks out a worktree's submodules and Git LFS files for a build. The pull request chooses the commits and objects,
 * but every URL comes from the base branch, so a pull request cannot make the service fetch an arbitrary repository.
 */
public final class SubmoduleAndLfsCheckout {
    private static final int MAX_SUBMODULES = 200;
    private static final Pattern ENTRY = Pattern.compile("(\\d+) \\w+ ([0-9a-f]+)\t([^\0]+)\0");
    private static final Pattern SETTING = Pattern.compile("([^\n\0]+)\n([^\0]*)\0");

    /** The regular files of a tree, and its submodules' commits by path. */
    private record Listing(List<String> files, Map<String, CommitId> submodules) {
        static Listing of(Git git, TreeIsh tree) {
            var listing = new Listing(new ArrayList<>(), new LinkedHashMap<>());
            Matcher entry = ENTRY.matcher(new String(git.runForBytes("ls-tree -r -z", tree.value()), UTF_8));
            while (entry.find()) {
                if (entry.group(1).equals("160000")) {
                    listing.submodules().put(entry.group(3), new CommitId(entry.group(2)));
                } else if (entry.group(1).startsWith("100")) {
                    listing.files().add(entry.group(3));
                }
            }
            return listing;
        }
    }

    private final Worktree worktree;
    private final boolean fork;
    private final LfsCheckout lfs;
    private final List<String> missing = new ArrayList<>();
    private int submodules;

    private SubmoduleAndLfsCheckout(Worktree worktree, boolean fork) {
        this.worktree = worktree;
        this.fork = fork;
        this.lfs = new LfsCheckout(worktree, fork);
    }

    /**
     * The worktree must hold exactly {@code tree}, with empty submodule folders. A fork gets nothing that takes
     * credentials. Returns a sentence, with untrusted paths, for each thing that is missing. A temporary failure
     * throws.
     */
    public static List<String> checkOut(Worktree worktree, TreeIsh tree, CommitId baseCommit, boolean fork) {
        if (!mayNeedContent(worktree.folder())) {
            return List.of();
        }
        GitMirror mirror = worktree.mirror();
        var content = new SubmoduleAndLfsCheckout(worktree, fork);
        try {
            Listing listing = Listing.of(mirror.git(), tree);
            if (listing.submodules().isEmpty() && !content.lfs.isLfsEnabled("", listing.files())) {
                return List.of();
            }
            SubmoduleAndLfsCache cache = mirror.cache();
            synchronized (cache) {
                try {
                    content.populate(mirror.remote(), "", listing, Optional.of(baseCommit));
                } finally {
                    cache.trimTo(SubmoduleAndLfsCache.MAX_BYTES);
                }
            }
        } catch (IOException e) {
            DiskSpace.throwIfFull(worktree.folder());
            throw new UncheckedIOException(e);
        }
        return Lists.concat(content.missing, content.lfs.missing());
    }

    /** Git leaves an empty folder only for a submodule, and LFS needs a .gitattributes file. */
    private static boolean mayNeedContent(Path root) {
        var found = new AtomicBoolean();
        boolean complete = FileTreeWalker.forEachEntry(
                root, folder -> !found.get() && !folder.equals(root.resolve(".git")), (path, attributes) -> {
                    if (attributes.isDirectory()
                            ? HostMachine.children(path).isEmpty()
                            : path.endsWith(".gitattributes")) {
                        found.set(true);
                    }
                });
        return found.get() || !complete;
    }

    /** {@code trusted} is the base branch's tip or, for a submodule, the commit that the base branch records for it. */
    private void populate(GitRemote remote, String prefix, Listing listing, Optional<CommitId> trusted)
            throws IOException {
        if (lfs.isLfsEnabled(prefix, listing.files())) {
            lfs.checkOut(remote, prefix, listing.files(), settings(remote, trusted, ".lfsconfig"));
        }
        if (listing.submodules().isEmpty()) {
            return;
        }
        Map<String, String> settings = settings(remote, trusted, ".gitmodules");
        Map<String, CommitId> trustedCommits = trusted.map(
                        commit -> Listing.of(remote.git(), commit).submodules())
                .orElse(Map.of());
        for (var submodule : listing.submodules().entrySet()) {
            String path = submodule.getKey();
            Optional<String> section = sectionOf(path, settings);
            if (section.map(name -> settings.get(name + "update")).equals(Optional.of("none"))) {
                continue;
            }
            String address = section.map(name -> settings.get(name + "url")).orElse(null);
            Optional<CommitId> recorded = Optional.ofNullable(trustedCommits.get(path));
            Optional<String> failure = address == null
                    ? Optional.of("addresses are taken from the base branch, which has none for it")
                    : checkOutSubmodule(remote, address, prefix + path, submodule.getValue(), recorded);
            failure.ifPresent(why -> missing.add("The submodule %s could not be fetched: %s."
                    .formatted(TextFormat.list(List.of(prefix + path)), why)));
        }
    }

    /** Returns the reason if the submodule cannot be checked out. */
    private Optional<String> checkOutSubmodule(
            GitRemote parent, String address, String path, CommitId commit, Optional<CommitId> trusted)
            throws IOException {
        String name = RepositoryUrlParser.resolve(address, parent.url()).orElse(null);
        if (name == null) {
            return Optional.of("its address is not a repository on this repository's host");
        }
        if (++submodules > MAX_SUBMODULES) {
            return Optional.of("a build gets at most %d submodules".formatted(MAX_SUBMODULES));
        }
        Path folder = createEmptyFolder(path).orElse(null);
        if (folder == null) {
            return Optional.of("its path is not an empty folder of the checkout");
        }
        GitRemote remote = parent.linked(name, worktree.mirror().cache().repository(name, fork), fork);
        Optional<String> failure = remote.fetchWithoutHistory(commit);
        if (failure.isPresent()) {
            return failure;
        }
        Path index = worktree.mirror().temporaryFile();
        try {
            Git git = remote.git().withWorkTree(folder).withVariable("GIT_INDEX_FILE", index);
            if (!git.tryRun("read-tree --reset -u", commit.value()).succeeded()) {
                return Optional.of("git cannot check its commit out");
            }
        } finally {
            Worktree.delete(index);
        }
        Listing listing = Listing.of(remote.git(), commit);
        if (!listing.submodules().isEmpty() || lfs.isLfsEnabled(path + "/", listing.files())) {
            Optional<CommitId> fetched = trusted.filter(
                    recorded -> remote.fetchWithoutHistory(recorded).isEmpty());
            populate(remote, path + "/", listing, fetched);
        }
        return Optional.empty();
    }

    /** Creates the folder one segment at a time, so that no symbolic link in the path is followed. */
    private Optional<Path> createEmptyFolder(String path) throws IOException {
        Path folder = worktree.folder();
        for (String segment : path.split("/", -1)) {
            if (segment.matches("(?i)\\.{0,2}|\\.git")) {
                return Optional.empty();
            }
            folder = folder.resolve(segment);
            if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectory(folder);
            } else if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                return Optional.empty();
            }
        }
        return HostMachine.children(folder).isEmpty() ? Optional.of(folder) : Optional.empty();
    }

    /** The prefix of the .gitmodules keys for the submodule at this path, such as "submodule.lib.". */
    private static Optional<String> sectionOf(String path, Map<String, String> settings) {
        return settings.entrySet().stream()
                .filter(setting -> setting.getKey().matches("submodule\\..+\\.path")
                        && setting.getValue().replaceAll("^\\./|/+$", "").equals(path))
                .map(setting -> setting.getKey().replaceFirst("path$", ""))
                .findFirst();
    }

    /** Empty if the commit lacks the file. */
    private static Map<String, String> settings(GitRemote remote, Optional<CommitId> commit, String file) {
        Map<String, String> settings = new LinkedHashMap<>();
        commit.ifPresent(oid -> {
            ChildProcess.Result listed = remote.git().tryRun("config --no-includes -z --list --blob", oid + ":" + file);
            SETTING.matcher(new String(listed.out().bytes(), UTF_8))
                    .results()
                    .forEach(setting -> settings.put(setting.group(1), setting.group(2)));
        });
        return settings;
    }
}
