package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Glob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** Helpers for paths inside a repository, whose root is "". */
final class RepositoryPaths {
    private static final Pattern WORKSPACE = Pattern.compile("^\\$\\{?GITHUB_WORKSPACE}?");
    private static final Pattern CURRENT = Pattern.compile("^\\$(\\{?PWD}?|\\((CURDIR|pwd)\\))");

    /** Folders that hold third-party code, examples, fixtures and the like, rather than the product's code. */
    private static final Pattern AUXILIARY_FOLDER = Pattern.compile(
            "(?i)(^|/)_*(node_modules|vendor(ed)?|third[-_]?party|3rdparty|externals?|extern|deps"
                    + "|subprojects|ci|([\\w-]+[-_])?(examples?|samples?|demos?)([-_][\\w-]+)?|[\\w.-]*fixtures?|testdata|templates?|docs?|bench(es|marks?)?|fuzz|playgrounds?|\\{\\{.*}}|\\.\\w+)_*(/|$)");

    /** Folders whose manifests belong to the tests of the enclosing project. */
    private static final Pattern TEST_FOLDER = Pattern.compile(
            "(?i)(^|/)_*(tests?|specs?|testing|testdata|test[-_]\\w+|[\\w.-]*fixtures?|e2e|it|[\\w.-]+[._-]tests?)_*(/|$)");

    private RepositoryPaths() {}

    static boolean isTestFolder(String folder) {
        return TEST_FOLDER.matcher(folder).find();
    }

    static boolean isAuxiliaryFolder(String folder) {
        return AUXILIARY_FOLDER.matcher(folder).find();
    }

    /** A path that leads above the root resolves to the root. */
    static String resolve(String folder, String path) {
        String whole = WORKSPACE.matcher(path).find()
                ? WORKSPACE.matcher(path).replaceFirst("")
                : folder + "/" + CURRENT.matcher(path).replaceFirst("");
        Deque<String> names = new ArrayDeque<>();
        for (String name : whole.split("/", -1)) {
            if (name.equals("..")) {
                names.pollLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return String.join("/", names);
    }

    static String child(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** A folder contains itself. */
    static boolean contains(String folder, String path) {
        return folder.isEmpty() || path.equals(folder) || path.startsWith(folder + "/");
    }

    static String relative(String folder, String path) {
        return folder.isEmpty() ? path : path.substring(Math.min(path.length(), folder.length() + 1));
    }

    /** Spring's path matcher reads braces as variables, so each brace is replaced with a wildcard for one character. */
    static String withoutBraces(String pattern) {
        return pattern.replaceAll("[{}]", "?");
    }

    static boolean matches(String pattern, String path) {
        return Glob.coversIgnoringCase(withoutBraces(pattern), path);
    }

    static List<String> selfAndAncestors(String folder) {
        List<String> all = new ArrayList<>(List.of(folder));
        for (String each = folder; !each.isEmpty(); each = parent(each)) {
            all.add(parent(each));
        }
        return all;
    }
}
