package io.reviewloop.loop.messages;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.loop.CarriedState;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Writes the carried state as JSON in Base64, so that no text in it can end the marker or mention anyone. */
public final class CarriedStateCodec {

    private static final JsonMapper JSON = JsonMapper.builder()
            // A count that an earlier release did not write is zero.
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .changeDefaultPropertyInclusion(all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private CarriedStateCodec() {}

    public static String encode(CarriedState state) {
        return Base64.getEncoder().encodeToString(JSON.writeValueAsBytes(state));
    }

    /** Returns empty if the trailer has no state, or one that is damaged. */
    public static Optional<CarriedState> decode(StatusTrailer trailer) {
        try {
            return Optional.ofNullable(trailer.state())
                    .map(state -> JSON.readValue(Base64.getDecoder().decode(state), CarriedState.class))
                    .filter(CarriedStateCodec::isComplete);
        } catch (IllegalArgumentException | JacksonException damaged) {
            return Optional.empty();
        }
    }

    private static boolean isComplete(CarriedState state) {
        return Stream.of(
                        state.state(),
                        state.cause(),
                        state.head(),
                        state.seenUntil(),
                        state.used(),
                        state.modelTotal(),
                        state.recaps())
                .allMatch(Objects::nonNull);
    }
}
