package io.reviewloop.workspace;

import io.reviewloop.network.NamespaceSetup;
import io.reviewloop.network.NetworkFilter;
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

/** The file system of a confined build or worker. It starts empty, so whatever is not named here does not exist there. */
final class View {
    /** The same for every build, which keeps the data folder's name out of logs and lets compilers' caches hit. */
    static final Path WORKTREE = Path.of("/worktree");

    /** Exists only in a sandbox, which tells its processes from the bubblewrap process outside it. */
    static final Path MARKER = Path.of("/run/reviewloop-sandbox");

    private static final List<Path> SYSTEM = Stream.of(
                    "/usr",
                    "/bin",
                    "/sbin",
                    "/lib",
                    "/lib32",
                    "/lib64",
                    "/opt",
                    "/nix/store",
                    "/snap",
                    "/home/linuxbrew/.linuxbrew")
            .map(Path::of)
            .toList();

    /** Not all of /etc, which is also where a service's tokens and a machine's keys are kept. */
    private static final Pattern ETC = Pattern.compile(
            "alternatives|ld\\.so\\..*|hosts|host\\.conf|resolv\\.conf|nsswitch\\.conf|gai\\.conf|services|protocols|localtime|timezone|locale\\..*|mime\\.types"
                    + "|os-release|debian_version|fonts|terminfo|ca-certificates.*|crypto-policies|java.*|\\.java|maven|gradle|npmrc|pip\\.conf|python.*|perl|php|ruby|R|mono|chromium.*");

    private static final List<String> TRUST_STORES = List.of(
            "ssl/certs",
            "ssl/cert.pem",
            "ssl/openssl.cnf",
            "pki/ca-trust",
            "pki/java",
            "pki/tls/certs",
            "pki/tls/cert.pem",
            "pki/tls/openssl.cnf");

    /** Sorted, so that each folder comes before what is mounted in it. */
    private final NavigableMap<Path, Mount> mounts = new TreeMap<>();

    private final Machine machine;
    private final StandIns standIns;
    private final List<Path> secrets = new ArrayList<>();

    private View(Machine machine, StandIns standIns) {
        this.machine = machine;
        this.standIns = standIns;
        secrets.addAll(List.of(machine.dataFolder(), machine.home()));
        secrets.addAll(machine.settingsFiles());
        mounts.put(Path.of("/tmp"), new Mount.Scratch());
        mounts.put(machine.buildHome(), new Mount.Scratch());
    }

    /** With the machine's own system folders and toolchains. */
    static View ofMachine(Machine machine, StandIns standIns) {
        var view = new View(machine, standIns);
        Toolchains toolchains = Toolchains.on(
                machine,
                path -> SYSTEM.stream().anyMatch(path::startsWith)
                        && !path.startsWith(Machine.real(machine.buildHome())));
        view.secrets.addAll(toolchains.hidden());
        SYSTEM.forEach(view::show);
        Path etc = Path.of("/etc");
        Stream.concat(
                        Machine.children(etc).stream()
                                .filter(entry -> ETC.matcher(
                                                etc.relativize(entry).toString())
                                        .matches()),
                        TRUST_STORES.stream().map(etc::resolve))
                .filter(View::isForEveryone)
                .forEach(view::show);
        toolchains.shown().stream()
                .flatMap(path -> Stream.of(path, Machine.real(path)))
                .filter(path -> !machine.isOffLimits(path))
                .sorted()
                .forEach(view::show);
        return view;
    }

    /** For a container, whose image brings the system and the toolchains. */
    static View ofImage(Machine machine, StandIns standIns) {
        return new View(machine, standIns);
    }

    /** Adds the certificates, the stand-ins and the files that the operator has named. */
    View withFiles(List<String> files) {
        machine.namedBy(BuildEnvironment.CERTIFICATES)
                .filter(path -> !machine.isOffLimits(path))
                .forEach(this::show);
        standIns.files(machine.buildHome()).forEach((target, source) -> mounts.put(target, new Mount.ReadOnly(source)));
        files.stream().map(machine::expand).filter(Files::exists).forEach(this::mount);
        return this;
    }

    /** Adds a worker's program, and the files on its command line. */
    View withProgram(Path program, List<Path> arguments) {
        Toolchains support = Toolchains.ofProgram(program, machine);
        secrets.addAll(support.hidden());
        support.shown().forEach(this::show);
        show(Machine.real(program));
        if (!isShown(program)) {
            // It stays a link, since a program looks for its libraries beside its real file.
            mounts.put(program, new Mount.Link(Machine.real(program)));
        }
        List<Path> settings =
                machine.settingsFiles().stream().map(Machine::real).toList();
        arguments.stream()
                .filter(file -> !settings.contains(Machine.real(file)) && !file.startsWith("/proc"))
                // A stray file on the PATH is covered, unless it is named here.
                .filter(file -> !isShown(file) || mounts.containsKey(file))
                .forEach(this::mount);
        return this;
    }

    View withWorktreeInPlace(Path folder, boolean writable) {
        mounts.put(folder, writable ? new Mount.Writable(folder) : new Mount.ReadOnly(folder));
        return this;
    }

    void showFilter(NetworkFilter filter) {
        showAt(NamespaceSetup.FOLDER, filter.folder());
        showAt(Path.of("/etc/hosts"), filter.folder().resolve(NamespaceSetup.HOSTS_FILE));
    }

    void showAt(Path target, Path source) {
        mounts.put(target, new Mount.ReadOnly(source));
    }

    /** Adds what belongs to one build. */
    View with(Build build, Path cache) {
        Path home = machine.buildHome();
        withFiles(build.policy().files());
        for (String folder : Caches.FOLDERS) {
            Path target = home.resolve(folder);
            // Nothing is mounted inside a cache, where one build could leave a link for the next one's mount to follow.
            boolean holdsMount = mounts.keySet().stream().anyMatch(other -> other.startsWith(target));
            // In a read-only folder, such as all of ~/.m2, no place can be made for it.
            boolean hasPlace = !isShown(target) || Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS);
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

    /** The folders that are kept in memory. Under bubblewrap, /dev is one too, with /dev/shm. */
    List<Path> scratchFolders() {
        Stream<Path> scratch = mounts.keySet().stream().filter(target -> mounts.get(target) instanceof Mount.Scratch);
        return Stream.concat(Stream.of(Path.of("/dev")), scratch).toList();
    }

    private void show(Path path) {
        if (Files.exists(path) && !isShown(path)) {
            mount(path);
        }
    }

    /** Shows it, and covers whatever secret lies below it. */
    private void mount(Path path) {
        Path source = Machine.real(path);
        mounts.put(path, new Mount.ReadOnly(source));
        secrets.stream()
                .map(Machine::real)
                .filter(secret -> secret.startsWith(source) && !secret.equals(source) && Files.exists(secret))
                .forEach(secret -> mounts.put(
                        path.resolve(source.relativize(secret)),
                        Files.isDirectory(secret)
                                ? new Mount.Scratch()
                                : new Mount.ReadOnly(standIns.blankFor(secret))));
    }

    private boolean isShown(Path path) {
        for (Path above = path; above != null; above = above.getParent()) {
            if (mounts.containsKey(above)) {
                return mounts.get(above) instanceof Mount.ReadOnly;
            }
        }
        return false;
    }

    private static boolean isForEveryone(Path path) {
        try {
            return Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_READ);
        } catch (IOException absent) {
            return false;
        }
    }
}
