package io.reviewloop.platform.settings;

import java.nio.file.Path;
import java.util.regex.Matcher;

/** Turns the text of a setting into the value that its writer meant. */
public final class SettingText {
    private SettingText() {}

    /** Expands a leading tilde, because no shell does so in {@code --reviewloop.data-dir=~/x} or in a YAML file. */
    public static Path expandPath(String given) {
        return Path.of(given.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home"))))
                .toAbsolutePath()
                .normalize();
    }

    public static String stripTrailingSlashes(String url) {
        return url.strip().replaceFirst("/+$", "");
    }
}
