package io.pqtrust.devstack.postgres;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** A database, and the role that owns it. */
public record Database(String jdbcUrl, String username, String password) {
    /** The driver's default is to wait for ever for a server that has stopped answering. */
    public static final String TIMEOUT_SECONDS = "180";

    public Connection connect() throws SQLException {
        var settings = new Properties();
        settings.setProperty("user", username);
        settings.setProperty("password", password);
        settings.setProperty("socketTimeout", TIMEOUT_SECONDS);
        return DriverManager.getConnection(jdbcUrl, settings);
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return username + " at " + jdbcUrl;
    }
}
