def charge():
    return True
