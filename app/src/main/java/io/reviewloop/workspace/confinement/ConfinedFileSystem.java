package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.confinement.HostMachine.realPath;

import io.reviewloop.platform.Lists;
import io.reviewloop.workspace.build.BuildContext;
import io.reviewloop.workspace.network.NetworkFilter;
import io.reviewloop.workspace.network.NetworkNamespaceSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The file system of a confined build or worker. Only the paths that are mounted here exist in it. */
public final class ConfinedFileSystem {
    /** The path is the same in every build, which keeps the data folder out of logs and lets compiler caches hit. */
    public static final Path WORKTREE = Path.of("/worktree");

    /** This path exists only inside a confinement, which tells confined processes from bubblewrap's own. */
    static final Path MARKER = Path.of("/run/reviewloop-sandbox");

    private static final List<Path> SYSTEM =
            Lists.ofWords("/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /snap /home/linuxbrew/.linuxbrew")
                    .stream()
                    .map(Path::of)
                    .toList();

    /** Only these entries of /etc are mounted, because /etc also holds services' tokens and the machine's keys. */
    private static final Pattern ETC = Pattern.compile(
            "alternatives|ld\\.so\\..*|hosts|host\\.conf|resolv\\.conf|nsswitch\\.conf|gai\\.conf|services|protocols|localtime|timezone|locale\\..*|mime\\.types"
                    + "|os-release|debian_version|fonts|terminfo|ca-certificates.*|crypto-policies|java.*|\\.java|maven|gradle|npmrc|pip\\.conf|python.*|perl|php|ruby|R|mono|chromium.*");

    private static final List<String> TRUST_STORES = Lists.ofWords("""
            ssl/certs ssl/cert.pem ssl/openssl.cnf pki/ca-trust pki/java pki/tls/certs pki/tls/cert.pem
            pki/tls/openssl.cnf
            """);

    /** Sorted, so that each folder comes before what is mounted in it. */
    private final NavigableMap<Path, Mount> mounts = new TreeMap<>();

    private final HostMachine machine;
    private final SubstituteFiles substitutes;
    private final List<Path> secrets = new ArrayList<>();

    /** A file system without the system folders and toolchains, which a container's image provides. */
    ConfinedFileSystem(HostMachine machine, SubstituteFiles substitutes) {
        this.machine = machine;
        this.substitutes = substitutes;
        secrets.addAll(List.of(machine.dataFolder(), machine.home()));
        secrets.addAll(machine.settingsFiles());
        mounts.put(Path.of("/tmp"), new Mount.Tmpfs());
        mounts.put(machine.buildHome(), new Mount.Tmpfs());
    }

    /** A file system with the machine's own system folders and toolchains. */
    static ConfinedFileSystem ofMachine(HostMachine machine, SubstituteFiles substitutes) {
        var fileSystem = new ConfinedFileSystem(machine, substitutes);
        ToolchainPaths toolchains = ToolchainPaths.findOn(
                machine,
                path -> SYSTEM.stream().anyMatch(path::startsWith) && !path.startsWith(realPath(machine.buildHome())));
        fileSystem.secrets.addAll(toolchains.hidden());
        SYSTEM.forEach(fileSystem::mountIfAbsent);
        Path etc = Path.of("/etc");
        Stream<Path> settings = HostMachine.children(etc).stream()
                .filter(entry -> ETC.matcher(etc.relativize(entry).toString()).matches());
        Stream.concat(settings, TRUST_STORES.stream().map(etc::resolve))
                .filter(ConfinedFileSystem::isWorldReadable)
                .forEach(fileSystem::mountIfAbsent);
        toolchains.shown().stream()
                .flatMap(path -> Stream.of(path, realPath(path)))
                .filter(path -> !machine.isOffLimits(path))
                .sorted()
                .forEach(fileSystem::mountIfAbsent);
        return fileSystem;
    }

    /** Adds the certificates, the substitute files and the files that the operator has listed. */
    ConfinedFileSystem withFiles(List<String> files) {
        machine.pathsNamedBy(BuildEnvironment.CERTIFICATES)
                .filter(path -> !machine.isOffLimits(path))
                .forEach(this::mountIfAbsent);
        substitutes
                .files(machine.buildHome())
                .forEach((target, source) -> mounts.put(target, new Mount.ReadOnly(source)));
        files.stream().map(machine::expandTilde).filter(Files::exists).forEach(this::mount);
        return this;
    }

    /** Adds a worker's program, and the files on its command line. */
    ConfinedFileSystem withProgram(Path program, List<Path> arguments) {
        ToolchainPaths support = ToolchainPaths.ofProgram(program, machine);
        secrets.addAll(support.hidden());
        support.shown().forEach(this::mountIfAbsent);
        mountIfAbsent(realPath(program));
        if (!isMountedReadOnly(program)) {
            // Keep the program a symbolic link, because it looks for its libraries next to its real file.
            mounts.put(program, new Mount.Link(realPath(program)));
        }
        List<Path> settings =
                machine.settingsFiles().stream().map(HostMachine::realPath).toList();
        arguments.stream()
                .filter(file -> !settings.contains(realPath(file)) && !file.startsWith("/proc"))
                // An unrelated file on the PATH is hidden, unless the command line names it.
                .filter(file -> !isMountedReadOnly(file) || mounts.containsKey(file))
                .forEach(this::mount);
        return this;
    }

    ConfinedFileSystem withFolderInPlace(Path folder, boolean writable) {
        mounts.put(folder, writable ? new Mount.Writable(folder) : new Mount.ReadOnly(folder));
        return this;
    }

    void mountNetworkFilter(NetworkFilter filter) {
        mountReadOnly(NetworkNamespaceSetup.FOLDER, filter.folder());
        mountReadOnly(Path.of("/etc/hosts"), filter.folder().resolve(NetworkNamespaceSetup.HOSTS_FILE));
    }

    void mountReadOnly(Path target, Path source) {
        mounts.put(target, new Mount.ReadOnly(source));
    }

    /** Adds one build's worktree, cache and files. */
    ConfinedFileSystem withBuild(BuildContext build, Path cache) {
        Path home = machine.buildHome();
        withFiles(build.policy().files());
        for (String folder : BuildCachePool.FOLDERS) {
            Path target = home.resolve(folder);
            // Nothing is mounted inside a cache, where one build could leave a link for the next one's mount to follow.
            boolean holdsMount = mounts.keySet().stream().anyMatch(other -> other.startsWith(target));
            // No mount point can be created in a read-only folder, such as a mount of all of ~/.m2.
            boolean hasPlace = !isMountedReadOnly(target) || Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS);
            if (hasPlace && !holdsMount) {
                mounts.put(target, new Mount.Writable(cache.resolve(folder)));
            }
        }
        mounts.put(WORKTREE, new Mount.Writable(build.folder()));

        return this;
    }

    Map<Path, Mount> mounts() {
        return Collections.unmodifiableMap(mounts);
    }

    /** The folders that are kept in memory. Under bubblewrap these include /dev, with /dev/shm. */
    List<Path> tmpfsFolders() {
        Stream<Path> scratch = mounts.keySet().stream().filter(target -> mounts.get(target) instanceof Mount.Tmpfs);
        return Stream.concat(Stream.of(Path.of("/dev")), scratch).toList();
    }

    private void mountIfAbsent(Path path) {
        if (Files.exists(path) && !isMountedReadOnly(path)) {
            mount(path);
        }
    }

    /** Mounts the path read-only, and hides any secret below it. */
    private void mount(Path path) {
        Path source = realPath(path);
        // A link that was mounted by itself now shows as a link, and bubblewrap cannot mount anything on one.
        mounts.entrySet()
                .removeIf(below -> below.getKey().startsWith(path)
                        && Files.isSymbolicLink(below.getKey())
                        && below.getValue().equals(new Mount.ReadOnly(realPath(below.getKey()))));
        mounts.put(path, new Mount.ReadOnly(source));
        secrets.stream()
                .map(HostMachine::realPath)
                .filter(secret -> secret.startsWith(source) && !secret.equals(source) && Files.exists(secret))
                .forEach(secret -> mounts.put(
                        path.resolve(source.relativize(secret)),
                        Files.isDirectory(secret)
                                ? new Mount.Tmpfs()
                                : new Mount.ReadOnly(substitutes.blankFor(secret))));
    }

    private boolean isMountedReadOnly(Path path) {
        for (Path above = path; above != null; above = above.getParent()) {
            if (mounts.containsKey(above)) {
                return mounts.get(above) instanceof Mount.ReadOnly;
            }
        }
        return false;
    }

    private static boolean isWorldReadable(Path path) {
        try {
            return Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_READ);
        } catch (IOException absent) {
            return false;
        }
    }
}
