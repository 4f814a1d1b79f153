package io.pqtrust.kit.database;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionSystemException;

/** Why the database cannot serve for now, by PostgreSQL's SQLSTATE. The operator's remedy differs for each. */
public enum DatabaseOutage {
    DISK_FULL("the disk of the service's database is full", "53100"),
    OUT_OF_MEMORY("the service's database is out of memory", "53200"),
    TOO_MANY_CONNECTIONS("the service's database takes no more connections", "53300"),
    READ_ONLY("the service's database is read-only, as it is during a failover", "25006"),
    IO_ERROR("the service's database cannot read or write its disk", "58030"),
    LOGIN_REFUSED("the service's database refuses its login", "28000", "28P01"),
    RESTARTING(
            "the service's database is starting, stopping or recovering from a crash; PostgreSQL's log says why",
            "57P01",
            "57P02",
            "57P03"),
    /** PostgreSQL stops when it cannot write its log, and then tells no client why. */
    UNREACHABLE(
            "the service cannot reach its database, which may have stopped, as it does when the disk of its write-ahead log is full");

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<String> states;

    DatabaseOutage(String description, String... states) {
        this.description = description;
        this.states = Set.of(states);
    }

    /** Empty if the failure is not the database's, or if trying again would not help. */
    public static Optional<DatabaseOutage> of(Throwable failure) {
        return named(failure).or(() -> switch (failure) {
            case DataAccessResourceFailureException _,
                    RecoverableDataAccessException _,
                    TransientDataAccessException _,
                    TransactionException _ -> Optional.of(UNREACHABLE);
            default -> Optional.empty();
        });
    }

    public String description() {
        return description;
    }

    private static Optional<DatabaseOutage> named(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Optional<DatabaseOutage> found = switch (cause) {
                case SQLException sql
                when sql.getSQLState() != null ->
                    Arrays.stream(values())
                            .filter(outage -> outage.states.contains(sql.getSQLState()))
                            .findFirst();
                // A rollback that fails too hides the first failure here.
                case TransactionSystemException rollback ->
                    Optional.ofNullable(rollback.getApplicationException()).flatMap(DatabaseOutage::named);
                default -> Optional.empty();
            };
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }
}
