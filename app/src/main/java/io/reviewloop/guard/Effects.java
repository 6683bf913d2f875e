package io.reviewloop.guard;

import io.reviewloop.model.Prose;
import io.reviewloop.model.ToolCall;
import io.reviewloop.secrets.Digest;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Gathers what one call would do. */
final class Effects {
    private static final Pattern DEVICE = Pattern.compile("/dev/(null|stdout|stderr|tty|fd/\\d+)");
    private static final int LONGEST_WORD = 500;

    private final Site site;
    private final Set<List<String>> commands = new LinkedHashSet<>();
    private final Set<ToolCall.GitPush> pushes = new LinkedHashSet<>();
    private final Set<String> paths = new TreeSet<>();
    private final Set<String> writes = new TreeSet<>();

    Effects(Site site) {
        this.site = site;
    }

    Site site() {
        return site;
    }

    void runs(List<String> words) {
        commands.add(words.stream().map(word -> Prose.clip(word, LONGEST_WORD)).toList());
    }

    void pushes(ToolCall.GitPush push) {
        pushes.add(push);
    }

    void names(Path folder, String written) {
        if (!written.isEmpty() && !written.contains("\n")) {
            site.resolve(folder, written).ifPresent(path -> {
                paths.add(site.name(path.normalize()));
                paths.add(site.name(Site.real(path)));
            });
        }
    }

    void writes(Path folder, String written) {
        if (!written.isEmpty() && !DEVICE.matcher(written).matches()) {
            names(folder, written);
            site.resolve(folder, written).ifPresent(path -> writes.add(site.name(Site.real(path))));
        }
    }

    /** Removing or renaming a link leaves its target alone. */
    void unlinks(Path folder, String written) {
        site.resolve(folder, written).ifPresent(path -> {
            if (written.endsWith("/") || path.getParent() == null) {
                writes(folder, written);
            } else {
                String entry = site.name(
                        Site.real(path.getParent()).resolve(path.getFileName()).normalize());
                paths.add(entry);
                writes.add(entry);
            }
        });
    }

    /** {@code gist} is what tells this call from others with the same files and branches. */
    ToolCall of(String tool, String shown, String gist) {
        return new ToolCall(
                tool,
                shown,
                Digest.of(List.of(
                        tool,
                        gist.replace(site.workspace().toString(), "."),
                        pushes.toString(),
                        paths.toString(),
                        writes.toString())),
                List.copyOf(commands),
                List.copyOf(pushes),
                List.copyOf(paths),
                List.copyOf(writes));
    }
}
