package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.confinement.HostMachine.children;
import static io.reviewloop.workspace.confinement.HostMachine.readOrEmpty;

import io.reviewloop.platform.http.AllowedHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the package mirrors in the operator's variables and files. The pull request's own files are never read. */
public final class PackageMirrorFinder {
    private static final Pattern VARIABLE =
            Pattern.compile("(?i).*(REGISTR(Y|IES)|INDEX|MIRROR|REPOURL|DIST_SERVER).*|GOPROXY|GOSUMDB");
    private static final Pattern FILE_NAME = Pattern.compile(
            "settings\\.xml|\\.?npmrc|\\.yarnrc(\\.yml)?|pip\\.conf|(uv|config)\\.toml|.*\\.gradle(\\.kts)?|gradle\\.properties|\\.condarc|(?i:nuget\\.config)");
    private static final List<Path> SYSTEM_FILES = Stream.of("/etc/npmrc", "/etc/pip.conf", "/etc/maven", "/etc/gradle")
            .map(Path::of)
            .toList();

    /** URLs in comments, XML namespaces, Maven's blocker for plain HTTP and proxy settings are not mirrors. */
    private static final Pattern IGNORED_TEXT = Pattern.compile(
            "(?s:<!--.*?-->)|(?s:(?<!\\S)/\\*.*?\\*/)|(?m:(?<!\\S)(?:#|;|// ).*)|(?:xmlns(?::\\w+)?|xsi:schemaLocation)=\"[^\"]*\""
                    + "|http://0\\.0\\.0\\.0/|(?im:^[\\w. \\t-]*proxy\"?[ \\t]*[=: ].*)");

    private PackageMirrorFinder() {}

    /** {@code variables} are this build's own, so a fork does not get the mirrors of other builds. */
    public static List<AllowedHost> findHosts(HostMachine machine, BuildPolicy policy, Map<String, String> variables) {
        Stream<AllowedHost> inFiles = Stream.concat(
                        SYSTEM_FILES.stream(), policy.files().stream().map(machine::expandTilde))
                .flatMap(PackageMirrorFinder::settingsFilesAt)
                .flatMap(file -> inSettingsFile(readOrEmpty(file)).stream());
        Stream<AllowedHost> inVariables = variables.entrySet().stream()
                .filter(variable -> VARIABLE.matcher(variable.getKey()).matches())
                .flatMap(variable -> AllowedHost.findInUrls(variable.getValue()).stream());
        return Stream.concat(inVariables, inFiles).distinct().toList();
    }

    static List<AllowedHost> inSettingsFile(String text) {
        return AllowedHost.findInUrls(IGNORED_TEXT.matcher(text).replaceAll(""));
    }

    private static Stream<Path> settingsFilesAt(Path path) {
        return Stream.of(List.of(path), children(path), children(path.resolve("init.d")))
                .flatMap(List::stream)
                .filter(file ->
                        FILE_NAME.matcher(String.valueOf(file.getFileName())).matches());
    }
}
