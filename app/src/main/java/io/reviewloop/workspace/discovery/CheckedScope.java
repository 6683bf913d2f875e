package io.reviewloop.workspace.discovery;

import io.reviewloop.workspace.Language;
import java.util.List;
import java.util.Optional;

/** The code that one test or lint program checks. It does not reach the {@code excluded} projects in its folder. */
record CheckedScope(String folder, Optional<Language> language, List<String> excluded) {
    boolean includes(String otherFolder, Optional<Language> otherLanguage) {
        return (language.isEmpty() || language.equals(otherLanguage))
                && RepositoryPaths.contains(folder, otherFolder)
                && excluded.stream().noneMatch(each -> RepositoryPaths.contains(each, otherFolder));
    }
}
