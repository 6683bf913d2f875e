package io.reviewloop.platform.settings;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.config.ConfigDataException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.boot.support.SpringApplicationJsonEnvironmentPostProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Loads and inspects the sources of settings: arguments, environment variables, files and the defaults. */
public final class SettingSources {
    /** The defaults are not in an application.yml, because an operator's own file could replace that completely. */
    public static final Resource DEFAULTS = new ClassPathResource("config/defaults.yml");

    public static final String DATA_DIR = "reviewloop.data-dir";

    private SettingSources() {}

    /** Loads what Spring Boot would read, in the same order, for a command that does not start the service. */
    public static ConfigurableEnvironment loadEnvironment(List<String> arguments) {
        ConfigurableEnvironment environment = loadWithoutSettingsFile(arguments);
        addSettingsFile(environment, "defaults");
        return environment;
    }

    /** Adds the data folder's settings file, which overrides only the source named {@code defaults}. */
    public static void addSettingsFile(ConfigurableEnvironment environment, String defaults) {
        Path path = settingsFileOf(environment);
        if (!Files.exists(path)) {
            return;
        }
        // This explains a fault in the file better than Spring's loader does.
        var unused = SettingsFile.read(path);
        try {
            new YamlPropertySourceLoader()
                    .load(SettingsFile.NAME, new FileSystemResource(path))
                    .forEach(source -> environment.getPropertySources().addBefore(defaults, source));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns where the settings file belongs, without reading it. */
    public static Path findSettingsFile(List<String> arguments) {
        return settingsFileOf(loadWithoutSettingsFile(arguments));
    }

    private static Path settingsFileOf(ConfigurableEnvironment environment) {
        String folder = Binder.get(environment).bind(DATA_DIR, String.class).orElseGet(() -> "");
        if (folder.isBlank()) {
            throw Problem.invalid(DATA_DIR + " is empty. Name a folder.");
        }
        return SettingText.expandPath(folder).resolve(SettingsFile.NAME);
    }

    /** Returns a sentence for each setting of the settings file that another source overrides. */
    public static List<String> findOverridden(List<String> arguments) {
        ConfigurableEnvironment environment = loadEnvironment(arguments);
        if (!(environment.getPropertySources().get(SettingsFile.NAME) instanceof EnumerablePropertySource<?> file)) {
            return List.of();
        }
        var effective = requireNonNull(environment.getPropertySources().get("configurationProperties"));
        return Stream.of(file.getPropertyNames())
                .filter(name -> ConfigurationPropertyName.isValid(name)
                        && !String.valueOf(file.getProperty(name)).equals(String.valueOf(effective.getProperty(name))))
                .map(
                        "The saved %s has no effect, because an environment variable or another settings file sets it too. Remove it there."
                                ::formatted)
                .toList();
    }

    private static ConfigurableEnvironment loadWithoutSettingsFile(List<String> arguments) {
        var environment = new StandardEnvironment();
        MutablePropertySources sources = environment.getPropertySources();
        sources.addFirst(new SimpleCommandLinePropertySource(arguments.toArray(String[]::new)));
        ConfigurationPropertySources.attach(environment);
        try {
            new SpringApplicationJsonEnvironmentPostProcessor()
                    .postProcessEnvironment(environment, new SpringApplication());
            ConfigDataEnvironmentPostProcessor.applyTo(environment);
            new YamlPropertySourceLoader().load("defaults", DEFAULTS).forEach(sources::addLast);
        } catch (IOException | ConfigDataException | YAMLException e) {
            throw Problem.invalid(explain(e).orElse("The settings file cannot be read: " + e.getMessage()));
        }
        return environment;
    }

    /** Whether the operator has set the setting, even to its default value. */
    public static boolean isExplicitlySet(ConfigurableEnvironment environment, String setting) {
        var name = ConfigurationPropertyName.of(setting);
        // The defaults always contain the setting, so look for a second source.
        return StreamSupport.stream(
                                ConfigurationPropertySources.get(environment).spliterator(), false)
                        .filter(source -> source.getConfigurationProperty(name) != null)
                        .count()
                > 1;
    }

    /** Explains a YAML syntax error in a settings file. Returns empty for any other failure. */
    public static Optional<String> explain(Throwable failure) {
        return failure instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null
                ? Optional.of(
                        "The settings file is not valid YAML at line %d (%s). Use ordinary spaces, and put quotes around a value that has a colon."
                                .formatted(yaml.getProblemMark().getLine() + 1, yaml.getProblem()))
                : Optional.empty();
    }

    /** The files that settings were read from. They may hold tokens, in a folder that builds can see, such as /opt. */
    public static List<Path> files(ConfigurableEnvironment environment) {
        return environment.getPropertySources().stream()
                .flatMap(SettingSources::filesOf)
                .map(Path::toAbsolutePath)
                .distinct()
                .toList();
    }

    private static Stream<Path> filesOf(PropertySource<?> source) {
        if (source instanceof ConfigTreePropertySource tree) {
            return Stream.of(tree.getSource());
        }
        return source instanceof OriginTrackedMapPropertySource file
                ? Stream.of(file.getPropertyNames()).flatMap(name -> fileOf(file.getOrigin(name)).stream())
                : Stream.empty();
    }

    private static Optional<Path> fileOf(@Nullable Origin origin) {
        Resource resource = origin instanceof TextResourceOrigin text ? text.getResource() : null;
        try {
            return resource != null && resource.isFile()
                    ? Optional.of(resource.getFile().toPath())
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
