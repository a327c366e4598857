VERSION = "0.1.0"
BACKUP_FORMAT, BACKUP_VERSION, BACKUP_INDEX = "leafseg-notebook", 1, "notebook.json"
