package io.reviewloop.startup;

import io.reviewloop.platform.Problem;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.Path;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import jakarta.validation.valueextraction.ExtractedValue;
import jakarta.validation.valueextraction.UnwrapByDefault;
import jakarta.validation.valueextraction.ValueExtractor;
import java.util.StringJoiner;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.unit.DataSize;

/** Checks the settings' Jakarta Validation annotations. Spring's own report would quote values, even secret ones. */
final class SettingConstraints {
    /** Lets {@code @Min} check the bytes of a size. */
    @UnwrapByDefault
    private static final class Bytes implements ValueExtractor<@ExtractedValue(type = Long.class) DataSize> {
        @Override
        public void extractValues(DataSize size, ValueReceiver receiver) {
            receiver.value(null, size.toBytes());
        }
    }

    private static final Validator VALIDATOR = Validation.byDefaultProvider()
            .configure()
            .ignoreXmlConfiguration()
            .addValueExtractor(new Bytes())
            .buildValidatorFactory()
            .getValidator();

    private SettingConstraints() {}

    static void check(Settings settings) {
        VALIDATOR.validate(settings).stream()
                .map(SettingConstraints::describe)
                .sorted()
                .findFirst()
                .ifPresent(message -> {
                    throw Problem.invalid(message);
                });
    }

    private static String describe(ConstraintViolation<Settings> violation) {
        var name = new StringJoiner(".").add("reviewloop");
        for (Path.Node node : violation.getPropertyPath()) {
            if (node.getKey() != null) {
                name.add(node.getKey().toString());
            }
            if (node.getKind() == ElementKind.PROPERTY) {
                name.add(DataObjectPropertyName.toDashedForm(node.getName()));
            }
        }
        return name + " " + violation.getMessage();
    }
}
