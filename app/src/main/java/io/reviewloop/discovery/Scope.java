package io.reviewloop.discovery;

import io.reviewloop.model.Language;
import java.util.List;
import java.util.Optional;

/**
 * The code that one test or lint program checks.
 *
 * @param language empty if the folder has no code in a known language
 * @param excluded the projects inside the folder that the program does not reach
 */
record Scope(String folder, Optional<Language> language, List<String> excluded) {
    boolean includes(String otherFolder, Optional<Language> otherLanguage) {
        return (language.isEmpty() || language.equals(otherLanguage))
                && Folders.contains(folder, otherFolder)
                && excluded.stream().noneMatch(each -> Folders.contains(each, otherFolder));
    }
}
