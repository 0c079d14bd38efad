import java.nio.file.Path;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.harness.Neo4j;
import org.neo4j.harness.Neo4jBuilders;

/**
 * A Neo4j server on a free loopback port. Its arguments are an empty folder, a password, and a file of Cypher that
 * fills it. It prints its URL, and runs until its input ends, so that it cannot outlive whatever started it.
 */
public class Server {
  public static void main(String[] arguments) throws Exception {
    try (Neo4j neo4j =
        Neo4jBuilders.newInProcessBuilder(Path.of(arguments[0]))
            .withDisabledServer()
            .withConfig(GraphDatabaseSettings.auth_enabled, true)
            .withConfig(GraphDatabaseSettings.udc_enabled, false)
            .withConfig(GraphDatabaseSettings.preallocate_logical_logs, false)
            .withFixture(Path.of(arguments[2]))
            .build()) {
      neo4j
          .databaseManagementService()
          .database("system")
          .executeTransactionally(
              "ALTER USER neo4j SET PASSWORD $password CHANGE NOT REQUIRED",
              java.util.Map.of("password", arguments[1]));
      System.out.println("Listening on " + neo4j.boltURI());
      System.in.readAllBytes();
    }
  }
}
